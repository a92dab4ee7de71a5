// A long checklist narrows to the options that have every word typed above it. Ticked ones stay.
addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.matches("[data-narrows]"))) return;
  /** @param {string} text */
  const plain = (text) => text.toLowerCase().replaceAll(".", "");
  const words = plain(target.value).split(/\s+/);
  for (const option of target.closest(".checklist")?.querySelectorAll("label") ?? []) {
    const text = plain(option.textContent ?? "");
    option.hidden = !option.querySelector(":checked") && !words.every((word) => text.includes(word));
  }
});
// Enter there would send the form before anything is ticked.
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target instanceof Element && event.target.matches("[data-narrows]")) event.preventDefault();
});
