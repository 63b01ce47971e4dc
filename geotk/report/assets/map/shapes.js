import { dataIn } from "../dom.js";
import { project } from "./view.js";

let countryShapes;

function ringPoints(steps, grid) {
  const points = [];
  for (let at = 0, lon = 0, lat = 0; at < steps.length; at += 2) {
    lon += steps[at];
    lat += steps[at + 1];
    points.push(project(lat * grid, lon * grid));
  }
  return points;
}

function cornersOf(points) {
  const extreme = (pick) =>
    points.reduce((best, [x, y]) => [pick(best[0], x), pick(best[1], y)], points[0]);
  return [extreme(Math.min), extreme(Math.max)];
}

// An outline as an SVG path, with the box of its largest ring: the mainland, not far islands.
export function shapeOf({ grid, rings }) {
  const precision = Math.round(10 / grid);
  const rounded = (value) => Math.round(value * precision) / precision;
  const shape = { d: "", size: -1 };
  for (const points of rings.map((steps) => ringPoints(steps, grid))) {
    shape.d += `M${points.map((point) => point.map(rounded)).join(" ")}Z`;
    const [[west, top], [east, bottom]] = cornersOf(points);
    const size = Math.sqrt((east - west) * (bottom - top));
    if (size > shape.size) {
      const middle = [(west + east) / 2, (top + bottom) / 2];
      Object.assign(shape, { size, middle, box: [[west, top], middle, [east, bottom]] });
    }
  }
  return shape;
}

export function shapesOf(outlines) {
  const drawn = Object.entries(outlines).filter(([, outline]) => outline.rings.length);
  return new Map(drawn.map(([key, outline]) => [key, shapeOf(outline)]));
}

export function countries() {
  countryShapes ??= shapesOf(dataIn(document.body, "countries"));
  return countryShapes;
}
