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
  for (const name of ["pointerover", "focusin"]) around.addEventListener(name, (event) => light(event.target));
  for (const name of ["pointerleave", "focusout"]) around.addEventListener(name, () => light(null));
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
  let scale = 1;
  /** Keeps the point under x and y where it is. @param {number} wanted @param {number} x @param {number} y */
  const zoom = (wanted, x, y) => {
    const before = svg.getBoundingClientRect();
    scale = Math.min(Math.max(wanted, fitting()), 3);
    svg.style.width = `${Math.floor(width * scale)}px`;
    const after = svg.getBoundingClientRect();
    const growth = after.width / before.width;
    view.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
  };
  /** @param {Element} element */
  const middle = (element) => {
    const box = element.getBoundingClientRect();
    return /** @type {const} */ ([box.left + box.width / 2, box.top + box.height / 2]);
  };

  // It opens with its whole width in view, unless its words would then be too small.
  const across = view.clientWidth / width;
  zoom(across >= 0.66 ? Math.min(1, across) : 0.85, 0, 0);
  view.scrollTo(0, 0);
  const start = svg.querySelector(".focus") ?? svg.querySelector(".node.cycle, .node.critical");
  if (start) view.scrollBy(middle(start)[0] - middle(view)[0], middle(start)[1] - middle(view)[1]);

  buttons.hidden = false;
  view.classList.add("pannable");
  for (const button of buttons.querySelectorAll("button")) {
    button.addEventListener("click", () => zoom(scale * Number(button.dataset.zoom), ...middle(view)));
  }
  view.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(scale * Math.exp(-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 20) / 100), event.clientX, event.clientY);
  }, { passive: false });

  let spread = 0;
  view.addEventListener("touchstart", () => (spread = 0), { passive: true });
  view.addEventListener("touchmove", (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [a, b] = event.touches;
    const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (spread) zoom((scale * now) / spread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
    spread = now;
  }, { passive: false });

  // A finger scrolls by itself. A mouse drags, and a drag that began on a course does not open it.
  let travelled = Infinity;
  svg.addEventListener("dragstart", (event) => event.preventDefault());
  svg.addEventListener("pointerdown", () => (travelled = 0));
  svg.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse" || event.buttons !== 1 || travelled === Infinity) return;
    view.scrollBy(-event.movementX, -event.movementY);
    if ((travelled += Math.hypot(event.movementX, event.movementY)) > 5) svg.setPointerCapture(event.pointerId);
  });
  addEventListener("pointerup", () => (travelled = Infinity));
}

for (const figure of document.querySelectorAll("figure.graph")) {
  const view = /** @type {HTMLElement} */ (figure.querySelector(".graph-window"));
  const svg = /** @type {SVGSVGElement} */ (view.firstElementChild);
  lightOnHover(svg);
  panAndZoom(view, svg, /** @type {HTMLElement} */ (figure.querySelector(".graph-zoom")));
}
