import { element, formatCount, svg } from "./dom.js";

const DAY_MS = 86_400_000;
const MOST_BARS = 130;
// Each period's usual length in days, and the first day of the one that a date is in.
const PERIODS = {
  day: [1, (day) => day],
  week: [7, (day) => laterBy(day, -((new Date(day).getUTCDay() + 6) % 7))],
  month: [31, (day) => `${day.slice(0, 7)}-01`],
  year: [366, (day) => `${day.slice(0, 4)}-01-01`],
};

function laterBy(day, days) {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

function daysBetween(first, last) {
  return (Date.parse(last) - Date.parse(first)) / DAY_MS;
}

// Bars of counts over time, and the range of dates chosen on them or typed beside them.
export class Timeline {
  #from = element("input", { type: "date", name: "from" });
  #to = element("input", { type: "date", name: "to" });
  #chart = svg("svg", { preserveAspectRatio: "none", role: "img", "aria-label": "Timeline" });
  #caption = element("span");
  #days;
  #period;
  #bars;
  #counted;

  // `days` are ISO dates in any order; a falsy one stands for what has no date.
  constructor(parent, { days, counted, shortest = "day", onChange }) {
    const dated = days.filter(Boolean).sort();
    const span = daysBetween(dated[0], dated.at(-1));
    const periods = Object.keys(PERIODS).slice(Object.keys(PERIODS).indexOf(shortest));
    this.#period = periods.find((name) => span / PERIODS[name][0] < MOST_BARS) ?? "year";
    this.#days = days;
    this.#counted = counted;
    this.#bars = this.#makeBars();
    const [first, last] = [this.#bars[0].first, this.#bars.at(-1).last];
    const width = daysBetween(first, last) + 1;
    this.#chart.setAttribute("viewBox", `${daysBetween(dated[0], first)} 0 ${width} 1`);
    for (const bar of this.#bars) {
      const length = daysBetween(bar.first, bar.last) + 1;
      bar.x = daysBetween(dated[0], bar.first);
      bar.rect = svg("rect", { x: bar.x + 0.05 * length, width: 0.9 * length }, svg("title"));
      this.#chart.append(bar.rect);
    }
    const time = (day) => element("time", {}, day);
    const ends = element("p", { className: "note" }, time(first), this.#caption, time(last));
    const inputs = [element("label", {}, "From", this.#from), element("label", {}, "To", this.#to)];
    parent.append(
      element("div", { className: "periods" }, this.#chart, ends),
      element("div", { className: "dates", oninput: onChange }, ...inputs),
    );
    this.#listenForDrags(onChange);
  }

  #makeBars() {
    const [length, startOf] = PERIODS[this.#period];
    const numbers = [...this.#days.keys()].filter((number) => this.#days[number]);
    const groups = Map.groupBy(numbers, (number) => startOf(this.#days[number]));
    // A date in the last year that can be written has no next period to end at.
    const endOf = (first) =>
      first.startsWith("9999") ? "9999-12-31" : laterBy(startOf(laterBy(first, length)), -1);
    const starts = [...groups.keys()].sort();
    return starts.map((first) => ({ first, last: endOf(first), days: groups.get(first) }));
  }

  #listenForDrags(onChange) {
    let anchor;
    const barAt = ({ clientX }) => {
      const { x } = new DOMPoint(clientX).matrixTransform(this.#chart.getScreenCTM().inverse());
      return this.#bars.findLast((bar) => bar.x <= x) ?? this.#bars[0];
    };
    const choose = (event) => {
      const [early, late] = [anchor, barAt(event)].sort((a, b) => a.x - b.x);
      [this.#from.value, this.#to.value] = [early.first, late.last];
      onChange();
    };
    this.#chart.onpointerdown = (event) => {
      anchor = barAt(event);
      this.#chart.setPointerCapture(event.pointerId);
    };
    this.#chart.onpointermove = (event) => {
      if (this.#chart.hasPointerCapture(event.pointerId) && barAt(event) !== anchor) choose(event);
    };
    this.#chart.onpointerup = (event) => anchor && choose(event);
  }

  clear() {
    this.#from.value = this.#to.value = "";
  }

  // For each day, 1 if it is in the chosen range. What has no date is in no range.
  get chosen() {
    const [from, to] = [this.#from.value, this.#to.value];
    const isChosen = (day) => (day ? day >= from && (!to || day <= to) : !(from || to));
    return Uint8Array.from(this.#days, isChosen);
  }

  show(countsByDay) {
    const chosen = this.chosen;
    const total = (days) => days.reduce((sum, day) => sum + countsByDay[day], 0);
    const counts = this.#bars.map((bar) => total(bar.days));
    const most = Math.max(...counts);
    for (const [number, { rect, first, days }] of this.#bars.entries()) {
      const height = counts[number] && Math.max(counts[number] / most, 0.03);
      rect.setAttribute("y", 1 - height);
      rect.setAttribute("height", height);
      rect.classList.toggle("outside", !days.some((day) => chosen[day]));
      rect.firstChild.textContent = `${first}: ${formatCount(counts[number])}`;
    }
    const undated = countsByDay[this.#days.findIndex((day) => !day)];
    const scale = `${this.#counted} by ${this.#period}, up to ${formatCount(most)}`;
    this.#caption.textContent = undated ? `${scale}; ${formatCount(undated)} undated` : scale;
  }
}
