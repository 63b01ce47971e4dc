const COLUMN_TYPES = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array };
const FACETS = ["lang", "kind", "run"];
const UNLISTED = "unlisted";
// Letters that no accent can be taken off.
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

export function unpacked(packed) {
  const bytes = new Blob([Uint8Array.fromBase64(packed)]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip")));
}

function folded(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’‘ʻʼ`.ـ]/gu, "")
    .replace(/[øłđðħıßæœ]/g, (letter) => PLAIN_LETTERS[letter])
    .replaceAll("ς", "σ")
    .replaceAll("-", " ");
}

function siteOf([name, kind, region, country, id, point, within]) {
  const isListed = Boolean(point && !within);
  const what = isListed ? kind : within ? `within ${within}` : "unresolved";
  const around = [region, country].filter((area) => area !== name && area !== within);
  const about = [what, ...around].filter(Boolean).join(", ");
  const outline = kind === "country" ? country : null;
  const shownKind = isListed ? kind : UNLISTED;
  return { name, kind: shownKind, region, country, id, point, within, isListed, about, outline };
}

// A field of the spellings as its values, and each spelling's number among them.
function facetOf(spellings, field) {
  const values = new Map();
  const numbers = new Int32Array(spellings.length);
  for (let at = 0; at < spellings.length; at++) {
    const value = spellings[at][field];
    if (!values.has(value)) values.set(value, values.size);
    numbers[at] = values.get(value);
  }
  return { values, numbers };
}

// Clears the flags of the spellings that have another value than the one chosen, if one is.
function narrow(flags, { values, numbers }, chosen) {
  if (!chosen) return;
  const wanted = values.get(chosen);
  for (let at = 0; at < flags.length; at++) flags[at] &= numbers[at] === wanted;
}

// A row for each mention, or for a document that has none, in typed columns. A row's spelling is
// a site as it was written, in one language and file. Its confidence is in thousandths plus one,
// or 0 for none, and `opens` is 1 for a document's first row.
export class Mentions {
  #names;
  #siteNumbers; // For each spelling; -1 for that of a document with no place.

  static async of({ sites, spellings, days, columns }) {
    const mentions = new Mentions();
    const unpack = async ([name, { bytes, packed }]) => {
      mentions[name] = new COLUMN_TYPES[bytes](await unpacked(packed).arrayBuffer());
    };
    await Promise.all(Object.entries(columns).map(unpack));
    const known = sites.map((site) => site && siteOf(site));
    mentions.sites = known.slice(1);
    mentions.days = days;
    mentions.#siteNumbers = new Int32Array(spellings.map(([site]) => site - 1));
    mentions.spellings = spellings.map(([site, written, lang, run]) => {
      return { site: known[site], kind: known[site]?.kind, written, lang, run };
    });
    const facets = FACETS.map((field) => [field, facetOf(mentions.spellings, field)]);
    mentions.facets = Object.fromEntries(facets);
    mentions.shown = new Uint8Array(mentions.opens.length);
    return mentions;
  }

  spellingAt(row) {
    return this.spellings[this.spelling[row]];
  }

  confidenceAt(row) {
    return this.confidence[row] ? (this.confidence[row] - 1) / 1000 : null;
  }

  // What each spelling is found by. Folding them as one string is many times faster.
  searchedNames() {
    const own = ({ site, written }) =>
      site ? [site.name, written, site.region, site.country].join("\n").replaceAll("\0", "") : "";
    this.#names ??= folded(this.spellings.map(own).join("\0")).split("\0");
    return this.#names;
  }

  // Sets `shown` and each site's count, and returns the totals. `days` flags the chosen days.
  filter({ search, lang, kind, run, confidence, days }) {
    const wanted = folded(search).trim();
    const names = wanted && this.searchedNames();
    const { facets, sites } = this;
    const inDocuments = new Uint8Array(this.spellings.length).fill(1);
    narrow(inDocuments, facets.lang, lang);
    narrow(inDocuments, facets.run, run);
    const inMentions = inDocuments.slice();
    narrow(inMentions, facets.kind, kind);
    for (let at = 0; at < inMentions.length; at++) {
      if (this.#siteNumbers[at] < 0 || (wanted && !names[at].includes(wanted))) inMentions[at] = 0;
    }
    const least = confidence && 10 * confidence + 1;
    const { bySite, ...totals } = this.#count(inDocuments, inMentions, least, days);
    for (let number = 0; number < sites.length; number++) sites[number].count = bySite[number];
    return totals;
  }

  // The one pass over all rows.
  #count(inDocuments, inMentions, least, days) {
    const { spelling, confidence, day, opens, shown } = this;
    const siteNumbers = this.#siteNumbers;
    const bySite = new Int32Array(this.sites.length);
    const byDay = new Int32Array(days.length);
    let documents = 0;
    let placed = 0;
    let isUnplaced = 0;
    shown.fill(0);
    for (let row = 0; row < shown.length; row++) {
      const own = spelling[row];
      const isInRange = days[day[row]];
      documents += opens[row] & inDocuments[own] & isInRange;
      isUnplaced |= opens[row];
      if (inMentions[own] === 0 || confidence[row] < least) continue;
      byDay[day[row]]++;
      if (isInRange === 0) continue;
      shown[row] = 1;
      bySite[siteNumbers[own]]++;
      placed += isUnplaced;
      isUnplaced = 0;
    }
    return { bySite, byDay, documents, placed };
  }
}
