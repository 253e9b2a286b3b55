// In the fetch box, Enter sends what was typed, and Shift+Enter starts a new line.

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !target.matches("#fetch textarea")) return;
  event.preventDefault();
  target.form.requestSubmit();
});
