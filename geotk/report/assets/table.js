import { button, element, formatCount, isolated } from "./dom.js";

const ROWS_AT_ONCE = 50;
const COLLATOR = new Intl.Collator("en", { numeric: true });

// A table that sorts all its rows by any column, and shows them fifty at a time.
export class Table {
  #head = element("tr");
  #body = element("tbody");
  #extent = element("span");
  #more = button("Show more", () => this.#extend());
  #columns;
  #order;
  #total;

  constructor(parent, label) {
    const table = element("table", {}, element("thead", {}, this.#head), this.#body);
    const scroll = { className: "scroll", tabIndex: 0, role: "region", ariaLabel: label };
    const foot = element("p", { className: "note" }, this.#extent, this.#more);
    parent.append(element("div", scroll, table), foot);
  }

  // Each column has a name, texts, and if it is numeric, numbers. `held` of `total` rows are given.
  show({ columns, held, total }) {
    this.#columns = columns;
    this.#total = total;
    this.#order = Array.from({ length: held }, (_, row) => row);
    this.#head.replaceChildren(...columns.map((column) => this.#heading(column)));
    this.#body.replaceChildren();
    this.#extend();
  }

  #heading(column) {
    const className = column.numbers.length ? "number" : "";
    const heading = element("th", { className, scope: "col" });
    heading.append(button(column.name, () => this.#sort(column, heading)));
    return heading;
  }

  #sort({ texts, numbers }, heading) {
    const descends = heading.ariaSort ? heading.ariaSort === "ascending" : numbers.length > 0;
    const sign = descends ? -1 : 1;
    const byText = (a, b) => sign * COLLATOR.compare(texts[a], texts[b]);
    const emptyLast = (a, b) => (numbers[a] === null) - (numbers[b] === null);
    const byNumber = (a, b) => emptyLast(a, b) || sign * (numbers[a] - numbers[b]);
    this.#order.sort(numbers.length ? byNumber : byText);
    for (const other of this.#head.children) other.ariaSort = null;
    heading.ariaSort = descends ? "descending" : "ascending";
    this.#body.replaceChildren();
    this.#extend();
  }

  #extend() {
    const start = this.#body.children.length;
    const rows = this.#order.slice(start, start + ROWS_AT_ONCE);
    this.#body.append(...rows.map((row) => this.#row(row)));
    const shown = start + rows.length;
    const extent = `${formatCount(shown)} of ${formatCount(this.#total)} rows. `;
    this.#extent.textContent = shown < this.#total ? extent : "";
    this.#more.hidden = shown === this.#order.length;
  }

  #row(row) {
    const cell = ({ texts, numbers }) =>
      element("td", { className: numbers.length ? "number" : "" }, isolated(texts[row]));
    return element("tr", {}, ...this.#columns.map(cell));
  }
}
