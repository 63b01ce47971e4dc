import { saveCsv } from "../saving.js";
import { unpacked } from "./mentions.js";

const ROW_COLUMNS =
  "id date lang text name kind country region lat lon place_id within confidence sentence";

function* shownRows(mentions, ids, sentences) {
  let document = -1;
  for (let row = 0; row < mentions.shown.length; row++) {
    document += mentions.opens[row];
    if (!mentions.shown[row]) continue;
    const { site, written, lang } = mentions.spellingAt(row);
    const [lat, lon] = site.isListed ? site.point : [];
    const [name, kind] = site.isListed ? [site.name, site.kind] : [];
    const [, before, after] = sentences.get(row) ?? [];
    yield [
      ...[ids[document], mentions.days[mentions.day[row]], lang, written],
      ...[name, kind, site.country, site.region, lat, lon, site.id, site.within],
      mentions.confidenceAt(row),
      sentences.has(row) ? before + written + after : null,
    ];
  }
}

// A row for each mention that passes the filters, with its sentence if the page has that.
export async function saveRows(mentions, packedIds, kept) {
  const ids = await Promise.all(packedIds.map((packed) => unpacked(packed).json()));
  const sentences = new Map(kept.map((sentence) => [sentence[0], sentence]));
  saveCsv("places.csv", ROW_COLUMNS.split(" "), shownRows(mentions, ids.flat(), sentences));
}
