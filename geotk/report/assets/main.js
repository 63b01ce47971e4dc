import { drawCurves } from "./curves.js";
import { dataIn } from "./dom.js";
import { drawMap } from "./map/figure.js";
import { drawExplorer } from "./places/explorer.js";
import { Table } from "./table.js";

const DRAWERS = {
  curves: drawCurves,
  explorer: drawExplorer,
  map: drawMap,
  table: (figure, data) => new Table(figure, figure.querySelector("h3").textContent).show(data),
};

for (const figure of document.querySelectorAll("figure")) {
  await DRAWERS[figure.dataset.kind]?.(figure, dataIn(figure));
}
await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
document.body.dataset.drawn = Math.ceil(performance.now()); // Tests and benchmarks wait for this.
