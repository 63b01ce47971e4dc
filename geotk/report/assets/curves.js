import { element, formatCount, isolated, onResize, svg } from "./dom.js";

// Okabe and Ito's, which stay apart for colour-blind readers.
const CURVE_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];
const MARGIN = { left: 56, right: 24, top: 12, bottom: 40 };
const MOST_POINTS_MARKED = 12;

function strokeOf(curve, number) {
  const isRepeat = number >= CURVE_COLOURS.length;
  return {
    fill: "none",
    stroke: curve.is_baseline ? "#7b8494" : CURVE_COLOURS[number % CURVE_COLOURS.length],
    "stroke-width": 2,
    "stroke-dasharray": curve.is_baseline || isRepeat ? `${2 + 2 * (number % 4)} 3` : "none",
  };
}

function logTicks(least, most, width) {
  const decades = Math.log10(most / least);
  const steps = width / decades > 170 ? [1, 2, 5] : [1];
  const first = Math.floor(Math.log10(least));
  const powers = Array.from({ length: Math.ceil(decades) + 2 }, (_, n) => 10 ** (first + n));
  const ticks = powers.flatMap((power) => steps.map((step) => step * power));
  return ticks.filter((tick) => least <= tick && tick <= most);
}

function plotCurves(chart, { curves, across, up }) {
  const { clientWidth: width, clientHeight: height } = chart;
  const [left, right, bottom] = [MARGIN.left, width - MARGIN.right, height - MARGIN.bottom];
  const least = Math.max(Math.min(...curves.map((curve) => curve.x[0] ?? 1)), 1);
  const most = Math.max(...curves.map((curve) => curve.x.at(-1) ?? 1), 2 * least);
  const along = (value) => Math.log(Math.max(value / least, 1)) / Math.log(most / least);
  const x = (value) => left + (right - left) * along(value);
  const y = (share) => bottom - (bottom - MARGIN.top) * share;
  const rule = (d) => svg("path", { d, stroke: "#e3e7ed" });
  const caption = (text, attributes) =>
    svg("text", { fill: "#566072", "text-anchor": "middle", ...attributes }, text);

  function line(curve, number) {
    const points = curve.x.map((value, at) => [x(value), y(curve.shares[at])]);
    const stroke = strokeOf(curve, number);
    const marked = points.length > MOST_POINTS_MARKED ? [] : points;
    const dots = marked.map(([cx, cy]) => svg("circle", { cx, cy, r: 3, fill: stroke.stroke }));
    return [svg("polyline", { points, ...stroke }), ...dots];
  }

  chart.replaceChildren(
    ...[0, 0.25, 0.5, 0.75, 1].flatMap((share) => [
      rule(`M${left} ${y(share)}H${right}`),
      caption(`${100 * share}%`, { x: left - 6, y: y(share) + 4, "text-anchor": "end" }),
    ]),
    ...logTicks(least, most, right - left).flatMap((tick) => [
      rule(`M${x(tick)} ${y(0)}V${y(1)}`),
      caption(formatCount(tick), { x: x(tick), y: bottom + 16 }),
    ]),
    caption(across, { x: (left + right) / 2, y: height - 6 }),
    caption(up, { transform: `translate(11 ${y(0.5)}) rotate(-90)` }),
    ...curves.flatMap(line),
  );
}

export function drawCurves(figure, data) {
  const chart = svg("svg", { class: "curves", role: "img", "aria-label": data.title });
  const key = data.curves.map((curve, number) => {
    const sample = svg("svg", {}, svg("path", { d: "M0 4H24", ...strokeOf(curve, number) }));
    return element("li", {}, sample, isolated(curve.name));
  });
  figure.append(chart, element("ul", { className: "key" }, ...key));
  plotCurves(chart, data);
  onResize(chart, () => plotCurves(chart, data));
}
