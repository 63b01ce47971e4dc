import { button, element, formatCount, isolated } from "../dom.js";
import { directionOf } from "./direction.js";

const SENTENCES_AT_ONCE = 10;

// The sentences that name the chosen place and pass the filters.
export class Sentences {
  #panel;
  #mentions;
  #corrections;
  #bySite;

  // `kept` has each sentence's row, its text before and after the name, and its document's id.
  constructor(panel, mentions, kept, corrections) {
    this.#panel = panel;
    this.#mentions = mentions;
    this.#corrections = corrections;
    this.#bySite = Map.groupBy(kept, ([row]) => mentions.spellingAt(row).site);
  }

  show(site) {
    this.#panel.replaceChildren();
    if (!site) return;
    const kept = (this.#bySite.get(site) ?? []).filter(([row]) => this.#mentions.shown[row]);
    const sample = kept.length < site.count ? `, of which this page quotes ${kept.length}` : "";
    const about = [site.about, site.id, `mentions: ${formatCount(site.count)}${sample}`];
    const list = element("ul");
    const extend = () => {
      const next = kept.slice(list.children.length, list.children.length + SENTENCES_AT_ONCE);
      const items = next.map((sentence) => this.#item(sentence));
      list.append(...items);
      more.hidden = list.children.length === kept.length;
      return items;
    };
    const more = button("Show more", () => extend()[0].querySelector("button").focus());
    extend();
    this.#panel.append(
      element("h4", {}, isolated(site.name)),
      element("p", { className: "about" }, about.filter(Boolean).join("; ")),
      list,
      more,
    );
  }

  #item([row, before, after, id]) {
    const spelling = this.#mentions.spellingAt(row);
    const { written, lang } = spelling;
    const dir = directionOf(`${before} ${after}`, written, lang);
    const text = element("p", { dir, lang }, before, element("mark", {}, written), after);
    const confidence = this.#mentions.confidenceAt(row);
    const sure = confidence === null ? "" : `confidence ${Math.round(100 * confidence)}%`;
    const day = this.#mentions.days[this.#mentions.day[row]];
    const source = element(
      "div",
      { className: "source about" },
      isolated([day, id].filter(Boolean).join(" · ")),
      element("span", { className: "number" }, sure),
      this.#corrections.toggleFor(spelling),
    );
    return element("li", {}, text, source);
  }
}
