import { button, element, formatCount, isolated, onResize, setAttributes, svg } from "../dom.js";
import { saveFile } from "../saving.js";
import { Colours, INK } from "./colours.js";
import { listenForGestures } from "./gestures.js";
import { drawLabels, drawPins, pinAt, placePins } from "./pins.js";
import { countries } from "./shapes.js";
import { project, View, wrapped } from "./view.js";

const HELP =
  "Drag, or use two fingers or the arrow keys, to move. Pinch, Ctrl + scroll, + and − zoom.";
const HALO = { stroke: "white", "stroke-width": 3, "stroke-linejoin": "round" };
const CLOSE_DEGREES = 6;
let mapsMade = 0;

// A map of marks: {name, about, count, point, outline, share, within}. It is styled by attributes
// alone, so that it can be saved as it is.
export class WorldMap {
  #view = new View();
  #areas = svg("g", { class: "areas", "fill-rule": "evenodd" });
  #chosenArea = svg("path", { class: "chosen", fill: "none", stroke: INK });
  #pinLayer = svg("g");
  #words = svg("g", { "font-size": 12, fill: INK, ...HALO, "paint-order": "stroke" });
  #tip = element("div", { className: "tip", hidden: true });
  #marks = [];
  #pins = [];
  #chosen;
  #colours;
  #options;
  #surface;
  #world;
  #copy;
  #lines;
  #frame;

  // `shapes` are the outlines beside the countries', and `borders` those to draw in any case.
  constructor(parent, options) {
    this.#options = { shapes: new Map(), borders: [], lines: [], ...options };
    this.#build(parent);
    const moved = () => this.#drawSoon();
    listenForGestures(this.#surface, this.#view, {
      onMove: moved,
      onHover: (point) => this.#describe(point),
      onClick: (point) => this.#pick(point),
    });
    const measure = () => this.#view.resize(this.#surface.clientWidth, this.#surface.clientHeight);
    measure();
    onResize(this.#surface, () => {
      measure();
      moved();
    });
  }

  #build(parent) {
    const { title, borders } = this.#options;
    const joined = (shapes) => Array.from(shapes, (shape) => shape.d).join("");
    const id = `world-${++mapsMade}`;
    const land = { d: joined(countries().values()), fill: "#e6e3dc", "fill-rule": "evenodd" };
    const edges = { class: "borders", d: joined(borders), fill: "none", stroke: "#8b94a3" };
    const ground = [svg("path", land), this.#areas, svg("path", edges), this.#chosenArea];
    this.#copy = svg("use", { href: `#${id}` });
    this.#world = svg(
      "g",
      { stroke: "white", "stroke-linejoin": "round" },
      svg("g", { id }, ...ground),
      this.#copy,
    );
    this.#lines = svg("g", { class: "lines", fill: "none", stroke: "#0072b2", opacity: 0.45 });
    this.#surface = svg(
      "svg",
      { tabindex: 0, role: "application", "aria-label": title, "font-family": "sans-serif" },
      svg("rect", { width: "100%", height: "100%", fill: "#eef4f9" }),
      ...[this.#world, this.#lines, this.#pinLayer, this.#words],
    );
    const zoom = (factor) => () => {
      this.#view.zoom(factor);
      this.#draw();
    };
    const controls = element(
      "div",
      { className: "controls" },
      button("+", zoom(2), { ariaLabel: "Zoom in" }),
      button("−", zoom(0.5), { ariaLabel: "Zoom out" }),
      button("Fit", () => this.fit()),
      button("Save SVG", () => this.#save()),
    );
    parent.append(this.#surface, controls, this.#tip, element("p", { className: "note" }, HELP));
  }

  // The marks come largest first. The first ones shown decide the opening view.
  show(marks, chosen = null) {
    this.#chosen = chosen;
    for (const mark of marks) this.#locate(mark);
    const isFirst = !this.#colours;
    this.#marks = marks.filter((mark) => mark.at);
    this.#colours = new Colours(this.#marks, this.#options.counted);
    const shaded = this.#marks.filter((mark) => mark.shape);
    for (const mark of shaded) {
      mark.path ??= svg("path", { d: mark.shape.d });
      mark.path.setAttribute("fill", this.#colours.of(mark));
    }
    this.#areas.replaceChildren(...shaded.map((mark) => mark.path));
    if (isFirst) this.fit();
    else this.#draw();
  }

  #locate(mark) {
    if (mark.isArea !== undefined) return;
    mark.shape = this.#options.shapes.get(mark.outline) ?? countries().get(mark.outline);
    mark.isArea = Boolean(mark.outline);
    mark.at = mark.shape?.middle ?? (mark.point && project(...mark.point));
  }

  fit() {
    const ends = this.#options.lines.map(([from]) => project(...from));
    this.#view.fit([...this.#marks.flatMap((mark) => mark.shape?.box ?? [mark.at]), ...ends]);
    this.#draw();
  }

  // Marks one, and with `go` brings it to the middle, close enough to see its neighbours.
  choose(mark, go = false) {
    this.#chosen = mark;
    if (go && mark.at) {
      const near = Math.min(CLOSE_DEGREES, this.#view.height / this.#view.scale);
      this.#view.fit(mark.shape?.box ?? [mark.at], near);
    }
    this.#draw();
  }

  #drawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const view = this.#view;
    const chosen = this.#marks.includes(this.#chosen) ? this.#chosen : null;
    setAttributes(this.#world, { transform: view.transform, "stroke-width": 0.7 / view.scale });
    const crosses = Math.abs(view.x) + view.width / 2 / view.scale > 180;
    setAttributes(this.#copy, { x: 360 * Math.sign(view.x), display: crosses ? "inline" : "none" });
    setAttributes(this.#chosenArea, {
      d: chosen?.shape?.d ?? "",
      "stroke-width": 1.2 / view.scale,
    });
    this.#lines.replaceChildren(...this.#options.lines.map((line) => this.#line(line)));
    this.#pins = placePins(this.#marks, view);
    const own = this.#pins.filter((pin) => pin.mark === chosen && pin.radius);
    const ring = ({ x: cx, y: cy, radius }) => {
      const style = { class: "chosen", fill: "none", stroke: INK, "stroke-width": 2.5 };
      return svg("circle", { cx, cy, r: radius + 4, ...style });
    };
    this.#pinLayer.replaceChildren(...drawPins(this.#pins, this.#colours, view), ...own.map(ring));
    const named = own.map((pin) => ({ ...pin, radius: pin.radius + 4 }));
    const labels = drawLabels(named.concat(this.#pins), view);
    this.#words.replaceChildren(
      svg("g", { class: "labels" }, ...labels),
      ...this.#colours.legend(view.height),
    );
    this.#tip.hidden = true;
  }

  #line([from, to, count]) {
    const [start, end] = [project(...from), project(...to)];
    const [x, y] = [this.#view.left(end[0]), this.#view.top(end[1])];
    const [right, down] = [wrapped(start[0] - end[0]), start[1] - end[1]];
    const d = `M${x} ${y}l${right * this.#view.scale} ${down * this.#view.scale}`;
    const [, , most] = this.#options.lines[0];
    return svg("path", { d, "stroke-width": Math.max(3 * Math.sqrt(count / most), 0.5) });
  }

  #markAt(point) {
    const there = new DOMPoint(...this.#view.toWorld(point));
    const holds = (mark) => mark.path?.isPointInFill(there);
    return pinAt(this.#pins, point)?.mark ?? this.#marks.find(holds);
  }

  #pick(point) {
    const mark = this.#markAt(point);
    if (mark) this.#options.onChoose?.(mark);
    this.#describe(point);
  }

  #describe(point) {
    const mark = point && this.#markAt(point);
    this.#tip.hidden = !mark;
    if (!mark) return;
    const lines = [mark.name, mark.about, `${this.#options.counted}: ${formatCount(mark.count)}`];
    this.#tip.replaceChildren(...lines.filter(Boolean).map(isolated));
    this.#tip.style.left = "0";
    const left = Math.min(point[0] + 12, this.#view.width - this.#tip.offsetWidth);
    Object.assign(this.#tip.style, { left: `${left}px`, top: `${point[1] + 14}px` });
  }

  #save() {
    const { width, height } = this.#view;
    const picture = this.#surface.cloneNode(true);
    setAttributes(picture, { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
    const text = new XMLSerializer().serializeToString(picture).toWellFormed();
    saveFile("map.svg", "image/svg+xml", [text.replace(/\p{Cc}/gu, " ")]);
  }
}
