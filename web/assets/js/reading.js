// A rule's reading follows its field as it is typed. The server does the reading.
for (const editor of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("form[data-reader] [data-cell]"))) {
  const field = /** @type {HTMLTextAreaElement} */ (editor.querySelector("textarea"));
  const readout = /** @type {HTMLElement} */ (editor.querySelector(".readout"));
  const form = /** @type {HTMLFormElement} */ (field.form);
  const updates = updatesOf(readout);
  field.addEventListener("input", () => updates.run(async (signal) => {
    await new Promise((resume) => setTimeout(resume, 120));
    const body = new URLSearchParams({ cell: editor.dataset.cell ?? "", code: String(new FormData(form).get("code") ?? ""), text: field.value });
    try {
      const response = await fetch(form.dataset.reader ?? "", { method: "POST", body, signal });
      if (!response.ok) throw new Error(response.statusText);
      readout.innerHTML = await response.text();
    } catch {
      if (!signal.aborted) readout.textContent = "The reading is not available just now. You will see it when you review the change.";
    }
  }));
}
