// Keeps a list's progress current while its page is in view.

const EVERY = 10_000;

async function refresh() {
  const shown = document.querySelector("[data-watched]");
  if (document.hidden || shown.contains(document.activeElement)) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(shown.id);
  if (fresh && !fresh.isEqualNode(shown)) shown.replaceWith(fresh);
}

setInterval(refresh, EVERY);
document.addEventListener("visibilitychange", refresh);
