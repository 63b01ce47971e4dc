import { formatCount, svg } from "../dom.js";

export const INK = "#1c2330";
export const PIN_STYLE = { fill: "#d55e00", "fill-opacity": 0.8, stroke: "white" };
export const WITHIN_STYLE = {
  fill: "white",
  "fill-opacity": 0.45,
  stroke: "#7b2d8e",
  "stroke-width": 2,
  "stroke-dasharray": "3 2",
};
const COUNT_RAMP = [
  [190, 216, 236],
  [43, 108, 170],
];
const SHARE_RAMP = [
  [178, 24, 43],
  [232, 185, 35],
  [18, 80, 140],
];
const SWATCHES = 8;

function alongRamp(ramp, share) {
  const position = Math.min(Math.max(share, 0), 1) * (ramp.length - 1);
  const stop = Math.min(Math.floor(position), ramp.length - 2);
  const mix = (from, at) => Math.round(from + (ramp[stop + 1][at] - from) * (position - stop));
  return `rgb(${ramp[stop].map(mix).join(",")})`;
}

// Colours marks by their share if they have one, else areas by the logarithm of their count.
export class Colours {
  constructor(marks, counted) {
    this.counted = counted;
    this.hasShares = marks.some((mark) => mark.share !== undefined);
    this.most = marks.find((mark) => mark.isArea)?.count; // The marks come largest first.
    this.hasPins = marks.some((mark) => !mark.isArea && !mark.within);
    this.hasWithin = marks.some((mark) => mark.within);
  }

  of(mark) {
    if (mark.share !== undefined) return alongRamp(SHARE_RAMP, mark.share);
    if (!mark.isArea) return PIN_STYLE.fill;
    return alongRamp(COUNT_RAMP, Math.log(mark.count) / Math.log(Math.max(this.most, 2)));
  }

  legend(bottom) {
    const rows = [];
    const words = (x, text) => svg("text", { x, y: 4 }, text);
    const pin = (style, text) => [svg("circle", { cx: 6, r: 5.5, ...style }), words(17, text)];
    const ramp = (colours, low, high) => [
      words(0, low),
      ...Array.from({ length: SWATCHES }, (_, n) => {
        const fill = alongRamp(colours, n / (SWATCHES - 1));
        return svg("rect", { x: 4 + 7 * (low.length + n), y: -5, width: 7, height: 10, fill });
      }),
      words(8 + 7 * (low.length + SWATCHES), high),
    ];
    if (this.hasWithin) rows.push(pin(WITHIN_STYLE, "somewhere in this area"));
    if (this.hasPins && !this.hasShares) rows.push(pin(PIN_STYLE, `sized by ${this.counted}`));
    if (this.hasShares) rows.push(ramp(SHARE_RAMP, "0% ", "100%"));
    else if (this.most) {
      rows.push(ramp(COUNT_RAMP, "1", `${formatCount(Math.max(this.most, 2))} ${this.counted}`));
    }
    const at = (number) => `translate(10 ${bottom - 14 - 17 * number})`;
    return rows.map((row, number) => svg("g", { transform: at(number) }, ...row));
  }
}
