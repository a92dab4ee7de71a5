/**
 * Fetches a page and replaces the contents of one element with those it has there.
 * @param {string} url
 * @param {HTMLElement} target
 * @param {AbortSignal} [signal]
 * @returns {Promise<boolean>} whether that page has the element
 */
async function refresh(url, target, signal) {
  const response = await fetch(url, { signal });
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(target.id);
  if (fresh) target.replaceChildren(...fresh.childNodes);
  return fresh !== null;
}

/**
 * Runs the updates of one element. Each abandons the one before, and the element is marked busy until all have ended.
 * @param {HTMLElement | null} target
 */
function updatesOf(target) {
  let latest = new AbortController();
  let running = 0;
  return {
    abandon: () => latest.abort(),
    /** @param {(signal: AbortSignal) => Promise<unknown>} update */
    async run(update) {
      latest.abort();
      latest = new AbortController();
      if (running++ === 0) target?.setAttribute("aria-busy", "true");
      try {
        await update(latest.signal);
      } finally {
        if (--running === 0) target?.removeAttribute("aria-busy");
      }
    },
  };
}

// A form with data-live updates the element of that id as it is filled in.
for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll("form[data-live]"))) {
  const target = /** @type {HTMLElement} */ (document.getElementById(form.dataset.live ?? ""));
  const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
  const updates = updatesOf(target);
  form.addEventListener("input", () => updates.run(async (signal) => {
    const query = new URLSearchParams();
    new FormData(form).forEach((value, name) => value && query.append(name, String(value)));
    const url = `${form.action}?${query}`;
    try {
      if (!(await refresh(url, target, signal))) return location.assign(url);
      history.replaceState(null, "", url);
      status.textContent = target.querySelector("[data-status]")?.textContent ?? "";
    } catch {
      if (!signal.aborted) form.submit();
    }
  }));
}

// A page that shows progress asks again until the work is done. The server holds each request for a moment.
const progress = document.getElementById("progress");
if (progress) {
  let leaving = false;
  addEventListener("submit", () => (leaving = true));
  (async () => {
    while (!leaving && (await refresh(location.href, progress).catch(() => false)));
    if (!leaving) location.reload();
  })();
}
