// Changes go to the server one at a time, so the last key pressed is the one that counts.
// Leaving the page waits for them.

let queue = Promise.resolve();
let waiting = 0;

export function inTurn(save) {
  waiting += 1;
  queue = queue.then(save).catch(reportError).finally(() => (waiting -= 1));
  sessionStorage.setItem("marked", "yes");
}

// Resolves when every change made so far has been answered.
export const settled = () => queue;

export const isUnsaved = ({ elements }) => elements.note.value.trim() !== elements.was.value;

export const hasDraft = () => [...document.querySelectorAll(".editor")].some(isUnsaved);

function holdLink(event) {
  const link = event.target.closest("a[href]");
  if (!waiting || !link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  queue.then(() => (link.isConnected ? link.click() : location.assign(link.href)));
}

document.addEventListener("click", holdLink, { capture: true });

addEventListener("beforeunload", (event) => {
  if (waiting || hasDraft()) event.preventDefault();
});

// Going back shows the browser's copy of a page, which lacks the marks made since.
addEventListener("pageshow", ({ persisted }) => {
  const isCopy = persisted || performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isCopy && document.querySelector(".strip") && sessionStorage.getItem("marked")) location.reload();
});
