// Every page works without this file. It refines results in place and finds authors as you type.

import { allSaved, hasDraft } from "./saving.js";
import { latestOnly, whenTyped } from "./typing.js";

const byKey = (key) => document.querySelector(`[data-key="${CSS.escape(key)}"]`);

const fetchPage = latestOnly();
let shownUrl = location.pathname + location.search;

// The address that is being fetched. A link on the page that is still shown does not know of it.
let awaited = null;

// `url` with the change that `link` makes to the page that is shown.
function withChange(url, link) {
  const [shown, changed] = [document.getElementById("content").dataset.search, link.search].map((one) => new URLSearchParams(one));
  const target = new URL(url);
  const all = target.searchParams;
  for (const [name, value] of shown) if (!changed.has(name, value)) all.delete(name, value);
  for (const [name, value] of changed) if (!shown.has(name, value) && !all.has(name, value)) all.append(name, value);
  return target.href;
}

// Going back then finds this page as it was, though its papers have been judged since.
function keepPlace(paper) {
  const here = document.getElementById("end")?.dataset.here || shownUrl;
  history.replaceState(null, "", paper ? `${here}#${paper.id}` : here);
  shownUrl = location.pathname + location.search;
}

// Resolves to true once the page is shown. It stays as it is while a change cannot be saved.
export async function show(url, options) {
  awaited = url;
  const isShown = await swapIn(url, options);
  if (awaited === url) awaited = null;
  return isShown;
}

function takeParts(page) {
  for (const part of page.querySelectorAll("[data-swap]")) document.getElementById(part.id).replaceWith(part);
}

// Puts better results in place of those shown, if they are still wanted when they come.
export async function follow(url, isWanted) {
  const page = new DOMParser().parseFromString(await latestOnly()(url), "text/html");
  if (awaited || !isWanted()) return false;
  takeParts(page);
  history.replaceState(null, "", url);
  shownUrl = location.pathname + location.search;
  document.getElementById("announcer").textContent = document.getElementById("total").textContent;
  return true;
}

async function swapIn(url, { focusKey, toTop }) {
  if (!(await allSaved())) {
    document.querySelector(".outcome:not(:empty)")?.scrollIntoView({ block: "center" });
    return false;
  }
  if (hasDraft()) return location.assign(url); // The browser then asks before it leaves.
  document.getElementById("main").setAttribute("aria-busy", "true");
  let page;
  try {
    page = new DOMParser().parseFromString(await fetchPage(url), "text/html");
  } catch (error) {
    if (error.name !== "AbortError") location.assign(url);
    return;
  }
  if (location.pathname + location.search === shownUrl) keepPlace();
  const unfolded = [...document.querySelectorAll("details[open][data-key], #fold:checked")];
  const scrolled = document.querySelector(".sidebar")?.scrollTop;
  takeParts(page);
  for (const old of unfolded) {
    byKey(old.dataset.key)?.setAttribute(old.id === "fold" ? "checked" : "open", "");
  }
  document.querySelector(".sidebar")?.scrollTo(0, scrolled);
  document.title = page.title;
  history.pushState(null, "", url);
  shownUrl = location.pathname + location.search;
  document.getElementById("announcer").textContent = document.getElementById("total").textContent;
  ((focusKey && byKey(focusKey)) || document.getElementById("content")).focus({ preventScroll: true });
  if (toTop) scrollTo(0, 0);
  return true;
}

document.addEventListener("click", (event) => {
  if (event.target.closest(".result[data-paper] a")) keepPlace(event.target.closest(".result"));
  const link = event.target.closest("a[data-refine], a[data-turn]");
  if (!link || event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  show(awaited && link.matches(".choice") ? withChange(awaited, link) : link.href, { focusKey: link.dataset.key, toTop: "turn" in link.dataset });
});

addEventListener("popstate", () => {
  if (location.pathname + location.search !== shownUrl) location.reload();
});

const fetchAuthors = latestOnly();

whenTyped("name", async ({ form }) => {
  try {
    const query = new URLSearchParams(new FormData(form));
    document.getElementById("author-choices").innerHTML = await fetchAuthors(`${form.dataset.authors}?${query}`);
  } catch (error) {
    if (error.name !== "AbortError") form.submit();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.metaKey || event.ctrlKey || event.altKey) return;
  const { key, target } = event;
  if (key === "/" && !target.matches("input:not([type=checkbox]), textarea, select")) {
    event.preventDefault();
    document.getElementById("q").focus();
    document.getElementById("q").select();
  } else if (key === " " && target.matches("a.choice")) {
    event.preventDefault();
    target.click();
  } else if (key === "ArrowDown" && target.id === "name") {
    event.preventDefault();
    document.querySelector("#author-choices a")?.focus();
  }
});
