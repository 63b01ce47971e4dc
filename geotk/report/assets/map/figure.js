import { element } from "../dom.js";
import { Timeline } from "../timeline.js";
import { WorldMap } from "./map.js";
import { shapesOf } from "./shapes.js";

// A map of given marks. If they are counted by period, it follows a timeline.
export function drawMap(figure, { title, marks, counted, outlines, lines, period }) {
  const dates = element("div", { className: "timeline" });
  const frame = element("div", { className: "map" });
  figure.append(dates, frame);
  const shapes = shapesOf(outlines);
  const map = new WorldMap(frame, { title, counted, lines, shapes, borders: shapes.values() });
  const ranked = () => marks.filter((mark) => mark.count).sort((a, b) => b.count - a.count);
  map.show(ranked());

  const days = [...new Set(marks.flatMap((mark) => Object.keys(mark.by_day ?? {})))];
  if (!days.some(Boolean)) return;
  const total = (counts) => counts.reduce((sum, count) => sum + (count ?? 0), 0);
  const totals = days.map((day) => total(marks.map((mark) => mark.by_day[day])));
  const summed = `${counted} of all groups`;
  const timeline = new Timeline(dates, {
    days,
    counted: summed,
    shortest: period,
    onChange: follow,
  });
  timeline.show(totals);

  function follow() {
    const isChosen = timeline.chosen;
    const chosen = days.filter((_, number) => isChosen[number]);
    for (const mark of marks) mark.count = total(chosen.map((day) => mark.by_day[day]));
    map.show(ranked());
    timeline.show(totals);
  }
}
