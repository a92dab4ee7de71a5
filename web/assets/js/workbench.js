// A saved plan's pages. Every link and form here works without this script, which only updates the page in place,
// and lets cards be dragged or moved by keyboard.
{
  document.documentElement.classList.add("scripted");
  for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-print]"))) {
    button.hidden = false;
    button.addEventListener("click", () => print());
  }
}
{
  const bench = document.querySelector("#workbench[data-in-place]") && /** @type {HTMLElement} */ (document.getElementById("workbench"));
  /** @param {string} id */
  const byId = (id) => document.getElementById(id);
  /** @param {string} text */
  const announce = (text) => (/** @type {HTMLElement} */ (byId("announcer")).textContent = text);
  /** @param {Event} event @param {string} selector @returns {HTMLElement | null} */
  const targetOf = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

  let saving = false;
  const updates = updatesOf(bench);

  /**
   * Puts the workbench of a response in place of this one, and keeps the page from jumping.
   * @param {Response} response
   * @returns {Promise<boolean>} whether the response had one
   */
  const adopt = async (response) => {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("workbench");
    if (!fresh || !bench) return false;
    const anchor = scrollY > 0 ? [...bench.querySelectorAll(".term")].find((term) => term.getBoundingClientRect().top > 0) : undefined;
    const top = anchor?.getBoundingClientRect().top ?? 0;
    bench.replaceChildren(...fresh.childNodes);
    if (anchor) scrollBy(0, (byId(anchor.id)?.getBoundingClientRect().top ?? top) - top);
    return true;
  };

  /** @param {string} message */
  const warn = (message) => {
    const toast = Object.assign(document.createElement("p"), { className: "toast", role: "alert", textContent: message });
    bench?.querySelector(".toast")?.remove();
    bench?.append(toast);
  };

  /**
   * Saves one step.
   * @param {HTMLFormElement} form
   * @param {FormData} data
   * @param {string} focus the id of what should have the focus afterwards
   */
  const save = (form, data, focus) => saving || updates.run(async () => {
    if (!bench) return;
    saving = true;
    const body = new URLSearchParams([...data].map(([name, value]) => [name, String(value)]));
    const opener = byId("panel")?.dataset.opener ?? "";
    try {
      const response = await fetch(form.action, { method: "POST", body, headers: { "Termwise-In-Place": "1" } });
      if (!(await adopt(response))) throw new Error(response.statusText);
      history.replaceState(null, "", response.headers.get("Content-Location"));
      const toast = bench.querySelector(".toast");
      announce(toast?.querySelector("span")?.textContent + " " + (toast?.querySelector(".badge")?.textContent ?? ""));
      setTimeout(() => toast?.matches(":hover, :focus-within") || toast?.remove(), 8000);
      const refusal = /** @type {HTMLElement | null} */ (bench.querySelector(".refused > *"));
      refusal?.parentElement?.classList.add("floating");
      if (refusal) announce("");
      [refusal, ...[focus, "panel", opener, "undo", "redo"].map(byId)].find((next) => next?.matches(":not(:disabled)"))?.focus({ preventScroll: true });
    } catch {
      warn("That may not have been saved. Check your connection, and load the page again.");
    } finally {
      saving = false;
    }
  });

  /** Opens or closes a panel. @param {string} url @param {boolean} isNew whether Back should return from it */
  const visit = (url, isNew) => updates.run(async (signal) => {
    const opener = byId("panel")?.dataset.opener ?? "";
    try {
      if (!(await adopt(await fetch(url, { signal })))) return location.assign(url);
    } catch {
      return signal.aborted || location.assign(url);
    }
    if (isNew) history.pushState(null, "", url.split("#")[0]);
    const query = new URL(url, location.href).searchParams;
    const asked = /** @type {HTMLElement | null | undefined} */ (byId("problem-" + query.get("problem"))?.querySelector("button"));
    (asked ?? (query.has("add") ? byId("q") : byId("panel")) ?? byId(opener))?.focus({ preventScroll: !asked });
  });

  bench?.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.matches("[data-step], [data-search]")) return;
    event.preventDefault();
    event.stopPropagation();
    if (form.matches("[data-step]")) save(form, new FormData(form, event.submitter), event.submitter?.id ?? "");
  });

  bench?.addEventListener("click", (event) => {
    const link = /** @type {HTMLAnchorElement | null} */ (targetOf(event, "a[data-panel]"));
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!saving && !held) visit(link.href, true);
  });
  if (bench) addEventListener("popstate", () => location.hash || visit(location.href, false));

  bench?.addEventListener("input", (event) => {
    const form = /** @type {HTMLFormElement | null} */ (targetOf(event, "form[data-search]"));
    if (!form) return;
    updates.run(async (signal) => {
      const url = `${form.action}?${new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]))}`;
      if (!(await refresh(url, /** @type {HTMLElement} */ (byId("found")), signal).catch(() => false))) return;
      history.replaceState(null, "", url);
      announce(bench.querySelector("[data-found]")?.textContent ?? "");
    });
  });

  /**
   * The card that is picked up, and the term that it is over.
   * @type {{card: HTMLElement, from: HTMLElement, over: HTMLElement | null, ghost?: HTMLElement} | null}
   */
  let held = null;
  const marks = ["fits", "full", "unfit", "over", "needed", "unlocked", "lifted"];
  const clearMarks = () => bench?.querySelectorAll(".term, .entry").forEach((marked) => marked.classList.remove(...marks));

  /** @param {HTMLElement} card */
  const pickUp = async (card) => {
    const from = /** @type {HTMLElement} */ (card.closest(".term"));
    const mine = (held = { card, from, over: from });
    updates.abandon();
    clearMarks();
    card.parentElement?.classList.add("lifted");
    /** @type {{fits: string[], needs: number[], unlocks: number[]} | null} */
    const lifted = await fetch(`${bench?.dataset.plan}/fits?card=${card.dataset.card}`).then((response) => response.json()).catch(() => null);
    if (held !== mine || !lifted) return;
    lifted.fits.forEach((fit, term) => byId(`term-${term}`) === from || byId(`term-${term}`)?.classList.add(fit));
    lifted.needs.forEach((entry) => byId(`card-${entry}`)?.parentElement?.classList.add("needed"));
    lifted.unlocks.forEach((entry) => byId(`card-${entry}`)?.parentElement?.classList.add("unlocked"));
  };

  /** @param {HTMLElement | null} term */
  const hover = (term) => {
    if (!held) return;
    held.over?.classList.remove("over");
    (held.over = term)?.classList.add("over");
  };

  /** @param {boolean} moves whether the card goes to the term that it is over */
  const putDown = (moves) => {
    if (!held) return;
    const { card, from, over, ghost } = held;
    held = null;
    ghost?.remove();
    document.body.classList.remove("dragging");
    clearMarks();
    if (!moves || !over || over === from) return announce("It stays where it was.");
    const form = /** @type {HTMLFormElement} */ (byId("step"));
    const data = new FormData(form);
    data.set("edits", JSON.stringify([{ kind: "move", entry: Number(card.dataset.card), term: Number(over.dataset.term) }]));
    save(form, data, card.id);
  };

  // A mouse picks a card up by moving it. A finger rests on it first, so that a swipe still scrolls.
  bench?.addEventListener("pointerdown", (down) => {
    const card = targetOf(down, "[data-card]");
    if (!card || down.button !== 0 || !down.isPrimary || saving || held) return;
    const box = card.getBoundingClientRect();
    const gesture = new AbortController();
    const { signal } = gesture;
    let { clientX: x, clientY: y } = down;
    const follow = () => {
      if (!held?.ghost) return;
      held.ghost.style.translate = `${x - down.clientX + box.left}px ${y - down.clientY + box.top}px`;
      hover(document.elementFromPoint(x, y)?.closest(".term") ?? null);
    };
    const scrollNearEdges = () => {
      if (!held?.ghost) return;
      const edge = 64;
      scrollBy(0, (Math.min(y - edge, 0) + Math.max(y - innerHeight + edge, 0)) / 4);
      follow();
      requestAnimationFrame(scrollNearEdges);
    };
    const begin = () => {
      if (signal.aborted || !card.isConnected) return;
      const ghost = /** @type {HTMLElement} */ (card.parentElement?.cloneNode(true));
      ghost.firstElementChild?.removeAttribute("id");
      ghost.classList.add("ghost");
      ghost.style.width = `${box.width}px`;
      ghost.inert = true;
      pickUp(card);
      Object.assign(held ?? {}, { ghost });
      document.body.append(ghost);
      document.body.classList.add("dragging");
      scrollNearEdges();
    };
    const isFinger = down.pointerType !== "mouse";
    if (isFinger) setTimeout(begin, 250);
    addEventListener("pointermove", (move) => {
      ({ clientX: x, clientY: y } = move);
      if (!held && Math.hypot(x - down.clientX, y - down.clientY) > 8) isFinger ? gesture.abort() : begin();
      follow();
    }, { signal });
    /** @param {PointerEvent} event */
    const end = (event) => {
      gesture.abort();
      if (!held) return;
      // The click that follows a drag must not open the card.
      addEventListener("click", (click) => (click.preventDefault(), click.stopPropagation()), { capture: true, signal: AbortSignal.timeout(50) });
      putDown(event.type === "pointerup");
    };
    addEventListener("pointerup", end, { signal });
    addEventListener("pointercancel", end, { signal });
    addEventListener("contextmenu", (event) => isFinger && event.preventDefault(), { signal });
  });
  // It must be listening before the touch begins, or the browser scrolls without asking.
  bench?.addEventListener("touchmove", (event) => held && event.cancelable && event.preventDefault(), { passive: false });

  const fitWords = { fits: ": it fits.", full: ": it would fit, but the term is full.", unfit: ": it does not fit." };
  /** @type {Record<string, number>} */
  const arrows = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  /** @param {KeyboardEvent} event @returns {boolean} whether the key meant something */
  const pressWhileHeld = (event) => {
    if (event.key in arrows) {
      const next = byId(`term-${Number(held?.over?.dataset.term) + arrows[event.key]}`);
      if (!next) return true;
      hover(next);
      next.scrollIntoView({ block: "nearest" });
      announce(next.querySelector("h3")?.textContent + (Object.entries(fitWords).find(([fit]) => next.classList.contains(fit))?.[1] ?? ""));
    } else if ([" ", "Enter", "Escape"].includes(event.key)) {
      putDown(event.key !== "Escape");
    } else {
      return false;
    }
    return true;
  };
  if (bench) addEventListener("keydown", (event) => {
    const card = targetOf(event, "[data-card]");
    if (held) {
      if (pressWhileHeld(event)) event.preventDefault();
    } else if (card && event.key === " " && !saving) {
      event.preventDefault();
      pickUp(card);
      hover(card.closest(".term"));
      announce("Picked up. Arrow keys choose a term, Space puts it there, Escape cancels.");
    } else if (event.key === "Escape") {
      byId("close-panel")?.click();
    } else if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !targetOf(event, "input, textarea")) {
      event.preventDefault();
      byId(event.shiftKey ? "redo" : "undo")?.click();
    }
  });
  bench?.addEventListener("focusout", () => held?.ghost || putDown(false));
}
