// A form that is on its way says so, and is not sent twice.
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.ariaBusy === "true") event.preventDefault();
  if (form.method !== "post") return;
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 5000); // the person may have stopped it
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

// Files dropped anywhere on a page with an upload form go into it, unless they land on a field of their own.
const upload = /** @type {HTMLFormElement | null} */ (document.querySelector("form[data-drop]"));
if (upload) {
  const [catalog, programs] = /** @type {NodeListOf<HTMLInputElement>} */ (upload.querySelectorAll("input[type=file]"));
  // A server that refuses a huge upload may cut the connection before the browser has read why.
  const checkSizes = () => {
    for (const input of [catalog, programs]) {
      input.setCustomValidity((input.files?.[0]?.size ?? 0) > Number(upload.dataset.drop) ? "This is past the limit of 64 MiB for a file." : "");
    }
  };
  upload.addEventListener("change", checkSizes);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    upload.classList.add("dropping");
  });
  addEventListener("dragleave", () => upload.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    upload.classList.remove("dropping");
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0) return;
    event.preventDefault();
    for (const file of files) {
      const isPrograms = files.length > 1 ? /program|requirement/i.test(file.name) : event.target === programs;
      const chosen = new DataTransfer();
      chosen.items.add(file);
      (isPrograms ? programs : catalog).files = chosen.files;
    }
    checkSizes();
    if (files.length <= 2 && catalog.files?.length && (files.length === 1 || programs.files?.length)) upload.requestSubmit();
  });
}

// An open menu closes on Escape, or on a click elsewhere.
/** @param {EventTarget | null} inside a node whose menu stays open */
function closeMenus(inside) {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (inside instanceof Node && menu.contains(inside)) continue;
    if (menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.removeAttribute("open");
  }
}
addEventListener("click", (event) => closeMenus(event.target));
addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
