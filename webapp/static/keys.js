// Reading through papers by keyboard.

import { close, decide } from "./marking.js";

const FIELDS = "input:not([type=checkbox]), textarea, select";

function move(from, step) {
  const papers = [...document.querySelectorAll(".result[data-paper]")];
  const next = from
    ? papers[papers.indexOf(from) + step]
    : papers.find((paper) => paper.getBoundingClientRect().bottom > 0);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
  return next;
}

function moveOrTurn(from, step) {
  if (!move(from, step)) document.querySelector(`.paging [rel=${step > 0 ? "next" : "prev"}]`)?.click();
}

function judge(paper, verdict) {
  decide(paper, verdict);
  if (paper.matches(".result")) move(paper, 1);
}

function unfold(details, field) {
  details.open = true;
  const target = details.querySelector(field) ?? details.querySelector("input:not([type=hidden])");
  target.focus();
  target.setSelectionRange?.(target.value.length, target.value.length);
}

function open(paper) {
  history.replaceState(null, "", `#${paper.id}`); // Going back then returns to this paper.
  paper.querySelector("h2 a").click();
}

const ON_A_PAPER = {
  y: (paper) => judge(paper, "keep"),
  x: (paper) => judge(paper, "skip"),
  u: (paper) => decide(paper, ""),
  n: (paper) => unfold(paper.querySelector(".noting"), "textarea"),
  a: (paper) => unfold(paper.querySelector(".listing"), ".pick"),
  o: (paper) => paper.matches(".result") && open(paper),
};

document.addEventListener("keydown", (event) => {
  // Safari ends a composition before its last keydown, which it marks with 229.
  if (event.isComposing || event.keyCode === 229 || event.altKey) return;
  const { key, target } = event;
  const held = event.ctrlKey || event.metaKey;
  const paper = target.closest("[data-paper]") ?? document.querySelector(".sheet[data-paper]");
  if (target.matches(".editor textarea") && (key === "Escape" || (key === "Enter" && held))) {
    target.form.requestSubmit();
  } else if (key === "Escape" && target.closest(".popover[open]")) {
    close(target.closest(".popover"));
  } else if (held || target.matches(FIELDS)) {
    return;
  } else if (key === "j" || key === "k") {
    moveOrTurn(paper, key === "j" ? 1 : -1);
  } else if (paper && Object.hasOwn(ON_A_PAPER, key) && !event.repeat) {
    ON_A_PAPER[key](paper);
  } else {
    return;
  }
  event.preventDefault();
});

// After a reload, the browser scrolls to the paper in the address but does not focus it.
if (location.hash.startsWith("#paper-")) {
  document.getElementById(location.hash.slice(1))?.focus({ preventScroll: true });
}
