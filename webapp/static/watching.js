// Keeps a list's progress current while its page is in view.

const EVERY = 10_000;

async function refresh() {
  if (document.hidden) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [shown, fresh] = [document, page].map((root) => root.querySelector("[data-watched]"));
  if (!fresh || fresh.isEqualNode(shown)) return;
  const focused = shown.querySelector("a:focus")?.href;
  shown.replaceWith(fresh);
  [...fresh.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
}

setInterval(refresh, EVERY);
document.addEventListener("visibilitychange", refresh);
