// Asking the server while someone types.

// Returns a fetch for which each call cancels the one before, so answers cannot cross.
export function latestOnly() {
  let pending;
  return async (url) => {
    pending?.abort();
    pending = new AbortController();
    const response = await fetch(url, { signal: pending.signal });
    if (!response.ok || response.redirected) throw new Error(response.statusText);
    return response.text();
  };
}

// Calls `act` after a pause in typing, and never while an input method is composing.
export function whenTyped(id, act) {
  let timer;
  const typed = (event) => {
    if (event.target.id !== id) return;
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(() => act(event.target), 90);
  };
  document.addEventListener("input", typed);
  document.addEventListener("compositionend", typed);
}
