import { svg } from "../dom.js";
import { INK, PIN_STYLE, WITHIN_STYLE } from "./colours.js";

const MOST_PINS = 300; // The rest are dots, until the view is close enough.
const DOT_PIXELS = 4;
const LEAST_RADIUS = 3.5;
const LEAST_AREA_PIXELS = 6;
const PIXELS_PER_LABEL = 11_000;
const LABEL_HEIGHT = 14;
const MOST_LABEL_CHARS = 28;
const RULER = Object.assign(document.createElement("canvas").getContext("2d"), {
  font: "12px sans-serif",
});

// The marks that are in view as pins, largest first. An area has a radius only if it is too small to see.
export function placePins(marks, view) {
  const most = marks.find((mark) => !mark.isArea)?.count;
  const widest = Math.min(5 + 2 * Math.sqrt(most), view.width / 45, 20);

  function radiusOf({ isArea, shape, count, within }) {
    if (isArea) return shape && shape.size * view.scale >= LEAST_AREA_PIXELS ? 0 : 4;
    return Math.max(widest * Math.sqrt(count / most), LEAST_RADIUS) + (within ? 3 : 0);
  }

  const pins = [];
  for (const mark of marks) {
    const x = view.left(mark.at[0]);
    const y = view.top(mark.at[1]);
    if (x < 0 || y < 0 || x > view.width || y > view.height) continue;
    pins.push({ mark, x, y, radius: radiusOf(mark) });
  }
  return pins;
}

function pinShape({ mark, x, y, radius }, colours) {
  const fill = colours.of(mark);
  if (mark.isArea) {
    const d = `M${x - radius} ${y - radius}h${2 * radius}v${2 * radius}h${-2 * radius}z`;
    return svg("path", { class: "small-area", d, fill, stroke: INK });
  }
  const style = mark.within ? WITHIN_STYLE : { ...PIN_STYLE, fill };
  return svg("circle", {
    class: mark.within ? "within" : "pin",
    cx: x,
    cy: y,
    r: radius,
    ...style,
  });
}

// One path for all, with one dot where several fall together.
function dotsOf(pins, colours, { width, height }) {
  const columns = Math.ceil(width / DOT_PIXELS) + 1;
  const isTaken = new Uint8Array(columns * (Math.ceil(height / DOT_PIXELS) + 1));
  let d = "";
  for (const { x, y } of pins) {
    const cell = Math.round(y / DOT_PIXELS) * columns + Math.round(x / DOT_PIXELS);
    if (!isTaken[cell]) d += `M${Math.round(x) - 1} ${Math.round(y) - 1}h2v2h-2z`;
    isTaken[cell] = 1;
  }
  const fill = colours.hasShares ? "#7b8494" : PIN_STYLE.fill;
  return svg("path", { class: "dots", d, fill, "fill-opacity": 0.55 });
}

// Larger pins are drawn later, so that small ones never hide them.
export function drawPins(placed, colours, view) {
  const pins = placed.filter((pin) => pin.radius);
  const rest = pins.slice(MOST_PINS);
  const drawn = [...pins.slice(0, MOST_PINS), ...rest.filter((pin) => pin.mark.isArea)].reverse();
  return [dotsOf(rest, colours, view), ...drawn.map((pin) => pinShape(pin, colours))];
}

function overlap(a, b) {
  return Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
}

function shortened(name) {
  const letters = [...name.slice(0, 2 * MOST_LABEL_CHARS)];
  const cut = letters.length > MOST_LABEL_CHARS ? "…" : "";
  return letters.slice(0, MOST_LABEL_CHARS).join("") + cut;
}

// The places for a pin's name, best first. A box is its middle, and half its width and height.
function labelBoxes({ mark, x, y, radius }, view) {
  const text = shortened(mark.name);
  const size = { across: RULER.measureText(text).width / 2 + 2, down: LABEL_HEIGHT / 2 };
  if (!radius) return mark.shape.size * view.scale > size.across ? [{ text, x, y, ...size }] : [];
  const [right, down] = [radius + size.across + 1, radius + size.down + 1];
  const sides = [{ x: x + right }, { x: x - right }, { y: y - down }, { y: y + down }];
  return sides.map((side) => ({ text, x, y, ...size, ...side }));
}

// The largest pins get their names, where those cover no larger pin and no other name.
export function drawLabels(pins, view) {
  const most = (view.width * view.height) / PIXELS_PER_LABEL;
  const [taken, labels] = [[], []];
  const isFree = (box) => !taken.some((other) => overlap(box, other));
  const fits = (box) => box.x > box.across && box.x < view.width - box.across && isFree(box);
  for (const pin of pins.slice(0, 4 * most)) {
    const isCovered = !isFree({ ...pin, across: 0, down: 0 });
    const box = isCovered || labels.length >= most ? null : labelBoxes(pin, view).find(fits);
    taken.push({ ...pin, across: pin.radius, down: pin.radius });
    if (!box) continue;
    taken.push(box);
    labels.push(svg("text", { x: box.x, y: box.y + 4, "text-anchor": "middle" }, box.text));
  }
  return labels;
}

// Of the pins under the pointer, that with the nearest middle: so a small one can still be had.
export function pinAt(pins, [x, y]) {
  const distance = (pin) => Math.hypot(pin.x - x, pin.y - y);
  const under = pins.filter((pin) => pin.radius && distance(pin) <= pin.radius + 4);
  return under.sort((a, b) => Math.round(distance(a) - distance(b)))[0];
}
