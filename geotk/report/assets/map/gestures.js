const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_KEYS = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 };
const KEY_PIXELS = 60;
const CLICK_PIXELS = 5;

// The middle of the pointers that are down, and how far apart they are.
function grip(pointers) {
  const [one, other = one] = pointers.values();
  const middle = [(one[0] + other[0]) / 2, (one[1] + other[1]) / 2];
  return { middle, spread: Math.hypot(one[0] - other[0], one[1] - other[1]) };
}

// Moves the view by mouse, fingers and keys. A plain wheel or one finger is left to the page.
export function listenForGestures(surface, view, { onMove, onClick, onHover }) {
  const pointers = new Map();
  let travelled = 0;

  function pointOf({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  surface.onpointerdown = (event) => {
    if (event.button) return;
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, pointOf(event));
    surface.setPointerCapture(event.pointerId);
  };

  surface.onpointermove = (event) => {
    if (!pointers.has(event.pointerId)) return onHover(pointOf(event));
    const before = grip(pointers);
    const after = grip(pointers.set(event.pointerId, pointOf(event)));
    const shift = [before.middle[0] - after.middle[0], before.middle[1] - after.middle[1]];
    travelled += Math.hypot(...shift);
    if (event.pointerType === "touch" && pointers.size === 1) return;
    view.pan(...shift);
    if (before.spread && after.spread) view.zoom(after.spread / before.spread, after.middle);
    onMove();
  };

  surface.onpointerup = surface.onpointercancel = (event) => pointers.delete(event.pointerId);
  surface.onpointerleave = (event) => event.pointerType === "mouse" && onHover(null);
  surface.onclick = (event) => travelled < CLICK_PIXELS && onClick(pointOf(event));

  function zoomAt(event, factor) {
    event.preventDefault();
    view.zoom(factor, pointOf(event));
    onMove();
  }

  surface.ondblclick = (event) => zoomAt(event, 2);
  surface.onwheel = (event) => {
    const notches = Math.max(Math.min(event.deltaY, 50), -50) / 100;
    if (event.ctrlKey || event.metaKey) zoomAt(event, 2 ** -notches);
  };
  // Or else the browser takes two fingers that move together for a scroll.
  const keepPair = (event) => event.targetTouches.length > 1 && event.preventDefault();
  surface.addEventListener("touchmove", keepPair, { passive: false });

  surface.onkeydown = (event) => {
    const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (!(arrow || factor) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (arrow) view.pan(...arrow.map((step) => step * KEY_PIXELS));
    else view.zoom(factor);
    onMove();
  };
}
