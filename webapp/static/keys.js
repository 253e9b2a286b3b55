// Reading through papers by keyboard.

import { close, decide } from "./marking.js";
import { show } from "./search.js";

const FIELDS = "input:not([type=checkbox]), textarea, select";
const papers = () => [...document.querySelectorAll(".result[data-paper]")];

// The keys that are pressed while a page is being turned. They are meant for the next page.
let typedAhead = null;

function focus(paper) {
  paper?.focus({ preventScroll: true });
  paper?.scrollIntoView({ block: "nearest" });
  return paper;
}

function neighbour(from, step) {
  const all = papers();
  if (from) return all[all.indexOf(from) + step];
  if (document.activeElement.id === "end") return all[all.length + Math.min(step, 0)];
  return all.find((paper) => paper.getBoundingClientRect().bottom > 0);
}

async function turn(step) {
  const link = document.querySelector(`.paging [rel=${step > 0 ? "next" : "prev"}]`);
  if (!link || !("turn" in link.dataset)) return link?.click();
  const keys = (typedAhead = []);
  const turned = await show(link.href, { toTop: true });
  typedAhead = null;
  if (!turned) return;
  focus(papers().at(step > 0 ? 0 : -1));
  for (const key of keys) {
    const field = document.activeElement;
    if (field.matches(FIELDS)) field.setRangeText(key, field.selectionStart, field.selectionEnd, "end");
    else act(key);
  }
}

function judge(paper, verdict) {
  decide(paper, verdict);
  if (!paper.matches(".result") || focus(neighbour(paper, 1))) return;
  focus(document.getElementById("end")); // The next key must not change this verdict.
  turn(1);
}

function unfold(details, field) {
  details.open = true;
  const target = details.querySelector(field) ?? details.querySelector("input:not([type=hidden])");
  target.focus();
  target.setSelectionRange?.(target.value.length, target.value.length);
}

function toggleAbstract(paper) {
  if (paper.querySelector(".gist")?.toggleAttribute("open")) paper.scrollIntoView({ block: "nearest" });
}

const ON_A_PAPER = {
  y: (paper) => judge(paper, "keep"),
  x: (paper) => judge(paper, "skip"),
  u: (paper) => decide(paper, ""),
  n: (paper) => unfold(paper.querySelector(".noting"), "textarea"),
  a: (paper) => unfold(paper.querySelector(".listing"), ".pick"),
  t: (paper) => unfold(paper.querySelector(".tagging"), "[name=name]"),
  o: (paper) => paper.querySelector(".about > h2 a")?.click(),
  e: toggleAbstract,
  c: (paper) => paper.querySelector(".cite").click(),
  p: (paper) => paper.querySelector(".pdf")?.click(),
};

// Returns whether the key means anything here.
function act(key) {
  const paper = document.activeElement.closest("[data-paper]") ?? document.querySelector(".sheet[data-paper]");
  const step = { j: 1, k: -1 }[key];
  if (typedAhead && key.length === 1) typedAhead.push(key);
  else if (step) focus(neighbour(paper, step)) ?? turn(step);
  else if (paper && Object.hasOwn(ON_A_PAPER, key)) ON_A_PAPER[key](paper);
  else if ((key === " " || key === "Enter") && document.activeElement.matches(".result")) toggleAbstract(paper);
  else return false;
  return true;
}

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before its last keydown, which it marks with 229.
  if (event.isComposing || event.keyCode === 229 || event.altKey) return;
  const { key, target } = event;
  const held = event.ctrlKey || event.metaKey;
  if (target.matches(".editor textarea") && (key === "Escape" || (key === "Enter" && held))) {
    target.form.requestSubmit();
  } else if (key === "Escape" && target.closest(".popover[open]")) {
    close(target.closest(".popover"));
  } else if (held || target.matches(FIELDS) || (event.repeat && (typedAhead || !"jk".includes(key))) || !act(key)) {
    return;
  }
  event.preventDefault();
});

// After a reload, the browser scrolls to the paper in the address but does not focus it.
if (location.hash.startsWith("#paper-")) {
  document.getElementById(location.hash.slice(1))?.focus({ preventScroll: true });
}
