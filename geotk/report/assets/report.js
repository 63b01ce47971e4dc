// Users' text only ever enters the page as text nodes.
"use strict";

const LISTED = 200;
const outlines = JSON.parse(document.getElementById("outlines").textContent);
// Plotly fetches a base map unless it has one, and the outlines are all that is drawn.
PlotlyGeoAssets.topojson.world_110m = { type: "Topology", objects: {}, arcs: [] };
const settings = {
  displaylogo: false,
  responsive: true,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "sendChartToCloud"],
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function sentence([before, written, after, id, lang]) {
  const text = element("p", { dir: direction(before + written + after), lang });
  text.append(before, element("mark", {}, written), after);
  return element("li", {}, text, element("bdi", { className: "about" }, id));
}

// dir="auto" goes by the first letter, which in a post is often that of a handle or "RT".
function direction(text) {
  const words = text.replace(/https?:\S+|@\w+|^RT\b/g, "");
  const rightToLeft = words.match(/[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/g) || [];
  return 2 * rightToLeft.length > (words.match(/\p{L}/gu) || []).length ? "rtl" : "ltr";
}

// Fills the panel beside a map, and returns the function that shows one place's sentences.
function panel(aside, places) {
  const [search, list, sources] = aside.children;
  const ranked = [...places].sort((one, other) => other.count - one.count);
  let current;

  function show(place) {
    current = place;
    const [shown, all] = [place.sources.length, place.count].map((n) => n.toLocaleString("en"));
    const extent = shown === all ? `mentions: ${all}` : `the first ${shown} of ${all} mentions`;
    sources.replaceChildren(
      element("h4", {}, element("bdi", {}, place.name)),
      element("p", { className: "about" }, `${place.about}; ${extent}`),
      element("ul", {}, ...place.sources.map(sentence)),
    );
    sources.scrollTop = 0;
    for (const button of list.querySelectorAll("button")) mark(button);
  }

  function mark(button) {
    button.ariaCurrent = button.place === current ? "true" : null;
    return button;
  }

  function row(place) {
    const button = element(
      "button",
      { place, onclick: () => show(place) },
      element("bdi", {}, place.name),
      element("span", { className: "about" }, place.about),
      place.count.toLocaleString("en"),
    );
    return element("li", {}, mark(button));
  }

  function fill() {
    const wanted = search.value.toLowerCase();
    const names = (place) => [place.name, place.about, ...place.sources.map((s) => s[1])];
    const found = ranked.filter((place) => names(place).join("\n").toLowerCase().includes(wanted));
    list.replaceChildren(...found.slice(0, LISTED).map(row));
  }

  search.oninput = fill;
  fill();
  if (ranked.length) show(ranked[0]);
  return show;
}

async function draw(figure) {
  const { traces, layout, places } = JSON.parse(figure.querySelector("script").textContent);
  const plot = figure.querySelector(".plot");
  const show = places && panel(figure.querySelector("aside"), places);
  for (const trace of traces) if (trace.type === "choropleth") trace.geojson = outlines;
  await Plotly.newPlot(plot, traces, layout, { ...settings, scrollZoom: "geo" });
  plot.on("plotly_click", ({ points: [point] }) => {
    if (show && point.customdata !== undefined) show(places[point.customdata]);
  });
}

Promise.all([...document.querySelectorAll("figure")].map(draw)).then(() => {
  document.body.dataset.drawn = "true";
});
