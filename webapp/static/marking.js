// Sends the forms under a paper without leaving the page.

import { inTurn, isUnsaved } from "./saving.js";

document.documentElement.classList.add("scripted");

// Returns the strip as the server now draws it, or null if the change was not saved.
async function send(form, fields) {
  const strip = form.closest(".strip");
  const outcome = strip.querySelector(".outcome");
  const body = new URLSearchParams({ ...Object.fromEntries(new FormData(form)), ...fields, part: "" });
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  const html = response && !response.redirected ? await response.text().catch(() => "") : "";
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(".strip");
  outcome.textContent = fresh ? fresh.querySelector(".outcome").textContent : strip.dataset.failed;
  if (!fresh || !response.ok) {
    outcome.scrollIntoView({ block: "nearest" });
    return null;
  }
  for (const part of fresh.querySelectorAll("[data-part]")) {
    strip.querySelector(`[data-part=${part.dataset.part}]`).replaceWith(part);
  }
  return fresh;
}

function showVerdict(form, verdict) {
  for (const button of form.querySelectorAll("button")) {
    const pressed = button.dataset.verdict === verdict;
    button.setAttribute("aria-pressed", pressed);
    button.value = pressed ? "" : button.dataset.verdict;
  }
}

// An empty verdict takes the member's own back.
export function decide(paper, verdict) {
  const form = paper.querySelector(".verdicts");
  form.dataset.saved ??= form.querySelector("[aria-pressed=true]")?.dataset.verdict ?? "";
  showVerdict(form, verdict);
  // Papers judged here may leave this search, and later ones move up. Page 2 would skip those.
  const next = document.querySelector(".paging [rel=next]");
  if (next && new URLSearchParams(location.search).get("status")) next.search = location.search;
  inTurn(async () => {
    if (await send(form, { verdict })) form.dataset.saved = verdict;
    showVerdict(form, form.dataset.saved);
    const pressed = form.querySelector("[aria-pressed=true]");
    document.getElementById("announcer").textContent = pressed?.textContent ?? "";
  });
}

function saveNote(editor) {
  inTurn(async () => {
    if (!isUnsaved(editor)) return;
    const { note, was } = editor.elements;
    const sent = note.value;
    const fresh = await send(editor, {});
    if (!fresh) return editor.closest("details").setAttribute("open", "");
    const stored = [...fresh.querySelectorAll(".editor")].find((one) => one.getAttribute("action") === editor.getAttribute("action"));
    if (note.value === sent) note.value = was.value = stored?.elements.was.value ?? "";
    else was.value = sent.trim();
  });
}

export function close(details) {
  details.open = false;
  (details.closest("[data-paper]") ?? details.querySelector("summary")).focus({ preventScroll: true });
}

function changeLists(form, button) {
  const fields = button?.name ? { [button.name]: button.value } : {};
  inTurn(async () => {
    const fresh = await send(form, fields);
    if (!fresh) return;
    if (form.contains(document.activeElement)) close(form.closest("details"));
    const panel = fresh.querySelector(".panel");
    form.replaceWith(panel);
    offerNewLists([...panel.querySelectorAll(".pick")]);
  });
}

// A list that was made under one paper can be picked under the others.
function offerNewLists(picks) {
  for (const holder of document.querySelectorAll(".picks")) {
    for (const pick of picks.filter(({ value }) => !holder.querySelector(`[value="${value}"]`))) {
      const offered = Object.assign(pick.cloneNode(true), { name: "add" });
      offered.setAttribute("aria-pressed", "false");
      holder.prepend(offered);
    }
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.closest(".strip")) return;
  event.preventDefault();
  if (form.matches(".verdicts")) return decide(form.closest(".strip"), submitter.value);
  if (form.matches(".panel")) return changeLists(form, submitter);
  saveNote(form);
  close(form.closest("details"));
});

document.addEventListener("focusout", ({ target }) => {
  if (target.matches?.(".editor textarea")) saveNote(target.form);
});

document.addEventListener("click", ({ target }) => {
  for (const open of document.querySelectorAll(".popover[open]")) open.open = open.contains(target);
});
