// Cite copies a paper's BibTeX. Where that fails, the link shows it.

// `navigator.clipboard` is missing on plain http, which is how many groups host their site.
function copy(text) {
  const holder = Object.assign(document.createElement("span"), { className: "unseen", textContent: "BibTeX" });
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.body.append(holder);
  getSelection().selectAllChildren(holder); // Safari copies only while something is selected.
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  holder.remove();
  return isCopied;
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a.cite");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  const response = await fetch(link.href).catch(() => null);
  if (!response?.ok || response.redirected || !copy(await response.text())) return location.assign(link.href);
  const announcer = document.getElementById("announcer");
  announcer.textContent = link.dataset.copied = announcer.dataset.copied;
  setTimeout(() => delete link.dataset.copied, 1600);
});
