/**
 * Lights up all that a node needs and unlocks, while the pointer or the focus is on it.
 * @param {SVGSVGElement} svg
 */
function lightOnHover(svg) {
  const nodes = [...svg.querySelectorAll(".node")];
  const edges = [.../** @type {NodeListOf<SVGGElement>} */ (svg.querySelectorAll(".edge"))];
  /** @param {number} start @param {"from" | "to"} near @param {"from" | "to"} far */
  const follow = (start, near, far) => {
    const reached = new Set([start]);
    for (const node of reached) {
      nodes[node].classList.add("lit");
      for (const edge of edges.filter((edge) => Number(edge.dataset[near]) === node)) {
        edge.classList.add("lit");
        reached.add(Number(edge.dataset[far]));
      }
    }
  };
  /** @param {EventTarget | null} target */
  const light = (target) => {
    const start = nodes.findIndex((node) => target instanceof Element && (node.contains(target) || target.matches("a") && target.contains(node)));
    svg.querySelectorAll(".lit").forEach((part) => part.classList.remove("lit"));
    if (!svg.classList.toggle("lighting", start >= 0)) return;
    follow(start, "to", "from");
    follow(start, "from", "to");
  };
  // On the parent, since a listener for focus would make the picture itself a tab stop.
  const around = /** @type {HTMLElement} */ (svg.parentElement);
  around.addEventListener("pointerover", (event) => light(event.pointerType === "touch" ? null : event.target));
  around.addEventListener("focusin", (event) => light(event.target));
  for (const name of ["pointerleave", "focusout"]) around.addEventListener(name, () => light(null));
}

/** @typedef {{clientX: number, clientY: number}} Spot */

/** @param {Element} element @returns {Spot} */
function middle(element) {
  const box = element.getBoundingClientRect();
  return { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
}

/**
 * Adds dragging, and zooming by buttons, by pinch and by Ctrl with the wheel, to a window that scrolls.
 * @param {HTMLElement} view
 * @param {SVGSVGElement} svg
 * @param {HTMLElement} buttons
 */
function panAndZoom(view, svg, buttons) {
  const { width, height } = svg.viewBox.baseVal;
  const fitting = () => Math.min(1, view.clientWidth / width, (parseFloat(getComputedStyle(view).maxHeight) - 2) / height);
  /**
   * Takes hold of the picture at a spot. The result carries that point of it elsewhere, at some times its present size.
   * @param {Spot} from
   * @returns {(to: Spot, growth?: number) => void}
   */
  const hold = (from) => {
    const held = svg.getBoundingClientRect();
    return (to, growth) => {
      if (growth !== undefined) svg.style.width = `${Math.min(Math.max(held.width * growth, Math.floor(width * fitting())), 3 * width)}px`;
      const now = svg.getBoundingClientRect();
      const grown = now.width / held.width;
      view.scrollBy(now.left + (from.clientX - held.left) * grown - to.clientX, now.top + (from.clientY - held.top) * grown - to.clientY);
    };
  };

  // It opens as whole as it can while its words can be read, on its own course, a cycle, or the start of its longest chain.
  const readable = 0.8;
  const across = Math.min(1, view.clientWidth / width);
  svg.style.width = `${Math.floor(width * Math.max(readable, fitting() >= readable ? fitting() : across))}px`;
  const chain = [...svg.querySelectorAll(".node.critical")].sort((a, b) => middle(a).clientX - middle(b).clientX);
  const start = svg.querySelector(".focus") ?? svg.querySelector(".node.cycle") ?? chain[0];
  if (start) hold(middle(start))(middle(view));

  buttons.hidden = false;
  view.classList.add("pannable");
  for (const button of buttons.querySelectorAll("button")) {
    button.addEventListener("click", () => hold(middle(view))(middle(view), Number(button.dataset.zoom)));
  }
  view.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    hold(event)(event, Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 20) / 100));
  }, { passive: false });

  // One finger scrolls by itself. Two move the picture and size it.
  /** @param {TouchList} touches */
  const grip = ([a, b]) => ({
    clientX: (a.clientX + b.clientX) / 2,
    clientY: (a.clientY + b.clientY) / 2,
    apart: Math.max(1, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY)),
  });
  /** @type {{carry: ReturnType<typeof hold>, apart: number} | undefined} */
  let pinch;
  for (const name of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"])) {
    view.addEventListener(name, (event) => {
      if (event.touches.length !== 2) return void (pinch = undefined);
      if (event.cancelable) event.preventDefault();
      const now = grip(event.touches);
      if (pinch && name === "touchmove") pinch.carry(now, now.apart / pinch.apart);
      else pinch = { carry: hold(now), apart: now.apart };
    }, { passive: false });
  }

  // A mouse drags. Once the picture has captured it, letting go is no click on the course beneath.
  /** @type {{carry: ReturnType<typeof hold>, from: Spot} | undefined} */
  let drag;
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("pointerdown", (event) => (drag = event.pointerType === "mouse" ? { carry: hold(event), from: event } : undefined));
  svg.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) drag = undefined;
    if (!drag) return;
    drag.carry(event);
    if (Math.hypot(event.clientX - drag.from.clientX, event.clientY - drag.from.clientY) > 5) svg.setPointerCapture(event.pointerId);
  });
  addEventListener("pointerup", () => (drag = undefined));
}

for (const figure of document.querySelectorAll("figure.graph")) {
  const view = /** @type {HTMLElement} */ (figure.querySelector(".graph-window"));
  const svg = /** @type {SVGSVGElement} */ (view.firstElementChild);
  lightOnHover(svg);
  panAndZoom(view, svg, /** @type {HTMLElement} */ (figure.querySelector(".graph-zoom")));
}
