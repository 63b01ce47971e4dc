import { element } from "./dom.js";

const FORMULA = /^'* *[-=+@\t\r\n]/;
const NEEDS_QUOTES = /[",;\t\r\n]/;
const BYTE_ORDER_MARK = "\ufeff"; // Without it, Excel does not read UTF-8.

export function saveFile(name, type, pieces) {
  const href = URL.createObjectURL(new Blob(pieces, { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// An apostrophe keeps a spreadsheet from running text as a formula. geotk takes it off again.
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = FORMULA.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function saveCsv(name, header, rows) {
  const line = (cells) => `${cells.map(csvCell).join(",")}\r\n`;
  const text = BYTE_ORDER_MARK + line(header) + Array.from(rows, line).join("");
  saveFile(name, "text/csv", [text]);
}
