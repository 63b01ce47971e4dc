import { button, element, formatCount, isolated } from "../dom.js";

const MOST_LISTED = 60;
const LIST_STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -7, PageDown: 7, Home: -1e3, End: 1e3 };

// The most named places. The list is one stop for Tab, and the arrow keys move within it.
export class PlaceList {
  #list;
  #onChoose;
  #buttons = new Map();

  constructor(list, onChoose) {
    this.#list = list;
    this.#onChoose = onChoose;
    list.onkeydown = (event) => {
      if (!(event.key in LIST_STEPS)) return;
      event.preventDefault();
      const buttons = [...this.#buttons.values()];
      const wanted = buttons.indexOf(event.target) + LIST_STEPS[event.key];
      const next = buttons[Math.min(Math.max(wanted, 0), buttons.length - 1)];
      next?.focus();
      next?.click();
    };
  }

  show(ranked) {
    const listed = ranked.slice(0, MOST_LISTED);
    this.#buttons = new Map(listed.map((site) => [site, this.#entry(site)]));
    const rest = ranked.length - listed.length;
    const note = rest ? `${formatCount(rest)} more; search to find them.` : "";
    this.#list.replaceChildren(
      ...this.#buttons.values().map((entry) => element("li", {}, entry)),
      element("li", { className: "note" }, ranked.length ? note : "No place passes the filters."),
    );
  }

  #entry(site) {
    const entry = button(isolated(site.name), () => this.#onChoose(site));
    entry.append(
      element("span", { className: "about" }, site.about),
      element("span", { className: "number" }, formatCount(site.count)),
    );
    return entry;
  }

  mark(chosen) {
    const stop = this.#buttons.get(chosen) ?? this.#buttons.values().next().value;
    for (const [site, entry] of this.#buttons) {
      entry.ariaCurrent = site === chosen ? "true" : null;
      entry.tabIndex = entry === stop ? 0 : -1;
    }
  }
}
