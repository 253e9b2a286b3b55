// Fetches what the language model makes, after the page is shown and without moving it.

import { follow } from "./search.js";

const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

async function answer(url) {
  const response = await fetch(url);
  if (!response.ok || response.redirected) throw new Error(response.statusText);
  return response;
}

const parsed = (html) => new DOMParser().parseFromString(html, "text/html").body.firstElementChild;

// After this long, someone who has touched nothing is taken to be reading.
const GLANCE = 10_000;
let actedAt = -1;
let pointedAt = -Infinity;
for (const kind of ["pointerdown", "click", "keydown", "input", "wheel"]) {
  addEventListener(kind, () => (actedAt = performance.now()), { capture: true, passive: true });
}
addEventListener("pointermove", ({ target, movementX, movementY }) => {
  if ((movementX || movementY) && target.closest?.("main")) pointedAt = performance.now();
});

// A pointer that is on its way to a link counts too.
function hasStarted(shownAt) {
  const now = performance.now();
  return actedAt >= shownAt || scrollY > 0 || now - pointedAt < 1000 || now - shownAt > GLANCE;
}

async function awaitRewrite(line, shownAt) {
  const link = [...line.childNodes];
  line.dataset.state = "asking";
  line.textContent = line.dataset.asking;
  let next;
  for (let round = 0; round < 6 && line.isConnected; round += 1) {
    next = await answer(line.dataset.from).then((reply) => reply.text()).then(parsed, () => null);
    if (next?.dataset.state !== "due") break;
    await pause(1);
  }
  const ready = next?.querySelector(".ready");
  const isWanted = () => line.isConnected && !hasStarted(shownAt);
  if (ready && isWanted() && (await follow(ready.href, isWanted).catch(() => false))) return;
  line.replaceChildren(...(next?.childNodes ?? link));
  if (ready && line.isConnected) document.getElementById("announcer").textContent = ready.textContent;
}

let isPolling = false;

// Gives up once nothing has come for two minutes. The room that was kept stays, so nothing moves.
async function awaitChinese() {
  const awaited = () => [...document.querySelectorAll("[data-awaited]")];
  isPolling = true;
  for (let idle = 0; awaited().length; idle += 1) {
    await pause(idle < 10 ? 1 : 5);
    const places = awaited();
    if (!places.length) break;
    const url = new URL(places[0].dataset.from, location);
    for (const place of places) url.searchParams.append("id", place.dataset.awaited);
    const made = await answer(url).then((reply) => reply.json(), () => ({}));
    const isOver = idle > 30;
    for (const place of places) {
      const html = made[place.dataset.awaited];
      if (html) {
        place.replaceWith(parsed(html));
        idle = 0;
      } else if (html === "" || isOver) {
        place.replaceChildren();
        delete place.dataset.awaited;
      }
    }
  }
  isPolling = false;
}

function look(shownAt) {
  const line = document.querySelector('#rewrite[data-state="due"]');
  if (line) awaitRewrite(line, shownAt);
  if (!isPolling) awaitChinese();
}

look(0);
// Results that are refined in place bring a new <main>.
new MutationObserver(() => look(performance.now())).observe(document.body, { childList: true });
