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

// A form with data-live updates the element of that id as it is filled in.
for (const form of /** @type {NodeListOf<HTMLFormElement>} */ (document.querySelectorAll("form[data-live]"))) {
  const target = /** @type {HTMLElement} */ (document.getElementById(form.dataset.live ?? ""));
  const status = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
  let latest = new AbortController();
  form.addEventListener("input", async () => {
    latest.abort();
    const { signal } = (latest = new AbortController());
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
  });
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
