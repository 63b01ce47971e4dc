import { button, element, isolated } from "../dom.js";
import { saveCsv } from "../saving.js";

const TYPED_POINT = /^(-?\d+(?:\.\d+)?)\s*[,;\s]\s*(-?\d+(?:\.\d+)?)$/;
const TYPED_ID = /^(\d+|[\p{L}\d_.-]+:.+)$/u;

// The id, lat, lon and ignore cells for what was typed, or null if it is none of them.
function correctionCells(typed) {
  if (!typed) return [null, null, null, "yes"];
  if (TYPED_ID.test(typed)) return [typed, null, null, null];
  const [, lat, lon] = typed.match(TYPED_POINT)?.map(Number) ?? [];
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? [null, lat, lon, null] : null;
}

// The names marked as wrong, which are saved as a file for --corrections.
export class Corrections {
  #form;
  #marks = new Map();

  constructor(form) {
    this.#form = form;
    form.onsubmit = (event) => {
      event.preventDefault();
      const rows = this.#marks.values().map(({ written, lang, input }) => {
        return [written, lang === "und" ? null : lang, ...correctionCells(input.value.trim())];
      });
      saveCsv("corrections.csv", ["text", "lang", "id", "lat", "lon", "ignore"], rows);
    };
  }

  // A correction holds for a name in a language, so all its sentences are marked together.
  toggleFor({ written, lang }) {
    const key = `${lang} ${written.toLowerCase()}`;
    return button("Wrong", () => this.#toggle(key, written, lang), {
      value: key,
      ariaLabel: `Wrong: ${written}`,
      ariaPressed: this.#marks.has(key),
    });
  }

  #toggle(key, written, lang) {
    this.#marks.get(key)?.item.remove();
    if (!this.#marks.delete(key)) this.#marks.set(key, this.#entry(key, written, lang));
    this.#form.hidden = !this.#marks.size;
    for (const toggle of this.#form.parentNode.querySelectorAll("[aria-pressed]")) {
      toggle.ariaPressed = this.#marks.has(toggle.value);
    }
  }

  #entry(key, written, lang) {
    const input = element("input", { placeholder: "geonames:2640358 or 56.4, -3.4", size: 32 });
    input.oninput = () => {
      const isSound = correctionCells(input.value.trim());
      input.setCustomValidity(isSound ? "" : "Give an id, or a latitude and a longitude.");
    };
    const name = element("span", {}, isolated(written), ` (${lang})`);
    const unmark = button("Unmark", () => this.#toggle(key, written, lang));
    const item = element("li", {}, element("label", {}, name, input), unmark);
    this.#form.querySelector("ul").append(item);
    return { written, lang, input, item };
  }
}
