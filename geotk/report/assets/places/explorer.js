import { dataAtEnd, element, formatCount } from "../dom.js";
import { WorldMap } from "../map/map.js";
import { shapesOf } from "../map/shapes.js";
import { Table } from "../table.js";
import { Timeline } from "../timeline.js";
import { Corrections } from "./corrections.js";
import { PlaceList } from "./list.js";
import { Mentions } from "./mentions.js";
import { saveRows } from "./rows.js";
import { Sentences } from "./sentences.js";

const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

// A choice among the values of one of the spellings' fields. With only one, there is none.
function fillChoices(select, facets, label = (value) => value) {
  const values = [...facets[select.name].values.keys()].filter(Boolean);
  const options = values.map((value) => new Option(label(value), value));
  options.sort((a, b) => a.text.localeCompare(b.text, "en"));
  select.append(new Option("All", ""), ...options);
  select.parentNode.hidden = values.length < 2;
}

function showFacts(list, { documents, placed }, ranked, unlisted) {
  const mentionsOf = (sites) => sites.reduce((sum, site) => sum + site.count, 0);
  const facts = {
    documents,
    "with a place": placed,
    mentions: mentionsOf(ranked),
    places: ranked.length - unlisted.length,
    "unresolved mentions": mentionsOf(unlisted),
  };
  const fact = ([name, count]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, formatCount(count)));
  list.replaceChildren(...Object.entries(facts).map(fact));
}

function unresolvedTable(sites) {
  const numbers = sites.map((site) => site.count);
  const columns = [
    { name: "name", texts: sites.map((site) => site.name), numbers: [] },
    { name: "within", texts: sites.map((site) => site.within ?? "-"), numbers: [] },
    { name: "mentions", texts: numbers.map(formatCount), numbers },
  ];
  return { columns, held: sites.length, total: sites.length };
}

// The filters, and the totals, timeline, map, list and sentences that follow them.
export async function drawExplorer(figure, data) {
  const part = (name) => figure.querySelector(`.${name}`);
  const mentions = await Mentions.of(data);
  const kept = data.sentences;
  const { days, facets } = mentions;
  const filters = part("filters");
  const { search, lang, kind, run, confidence, rows } = filters.elements;
  fillChoices(lang, facets, (code) => (code === "und" ? "Unknown" : LANGUAGE_NAMES.of(code)));
  fillChoices(kind, facets);
  fillChoices(run, facets);

  const counted = "mentions";
  const timeline = days.some(Boolean)
    ? new Timeline(part("timeline"), { days, counted, onChange: update })
    : null;
  const borders = shapesOf(data.borders).values();
  const map = new WorldMap(part("map"), { title: "Map", counted, borders, onChoose: choose });
  const list = new PlaceList(part("places"), (site) => choose(site, true));
  const corrections = new Corrections(part("corrections"));
  const sentences = new Sentences(part("sentences"), mentions, kept, corrections);
  const unresolved = new Table(part("unresolved"), "Unresolved names");
  let chosen;

  function choose(site, go = false) {
    chosen = site;
    map.choose(site, go);
    list.mark(site);
    sentences.show(site);
    part("sentences").scrollTop = 0;
  }

  function update() {
    const totals = mentions.filter({
      ...Object.fromEntries(new FormData(filters)),
      confidence: confidence.valueAsNumber,
      days: timeline?.chosen ?? Uint8Array.of(1),
    });
    const ranked = mentions.sites.filter((site) => site.count).sort((a, b) => b.count - a.count);
    const unlisted = ranked.filter((site) => !site.isListed);
    if (!chosen?.count) [chosen] = ranked;
    part("least").textContent = `${confidence.value}%`;
    showFacts(part("facts"), totals, ranked, unlisted);
    timeline?.show(totals.byDay);
    map.show(ranked, chosen);
    list.show(ranked);
    list.mark(chosen);
    sentences.show(chosen);
    unresolved.show(unresolvedTable(unlisted));
    part("unresolved").hidden = !unlisted.length;
  }

  search.onfocus = () => mentions.searchedNames(); // Ready before the first letter is typed.
  filters.oninput = update;
  filters.onsubmit = (event) => {
    event.preventDefault();
    if (chosen) choose(chosen, true);
  };
  filters.onreset = () => {
    timeline?.clear();
    setTimeout(update); // The fields are reset only after this event.
  };
  rows.onclick = async () => saveRows(mentions, await dataAtEnd("ids"), kept);
  update();
}
