const RIGHT_TO_LEFT_SCRIPTS = ["Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"];
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{1e900}-\u{1e95f}]/u;

// dir="auto" goes by the first letter, which is often that of a handle or a Latin name. So the
// language decides, and failing that the words around the name.
export function directionOf(around, written, lang) {
  const words = around.replace(/https?:\S+|@\w+|^RT\b/g, "").match(/\p{L}[\p{L}\p{M}]*/gu) ?? [];
  if (!words.length) return RIGHT_TO_LEFT_LETTER.test(written) ? "rtl" : "ltr";
  const leftward = words.filter((word) => RIGHT_TO_LEFT_LETTER.test(word)).length;
  const isWrittenSo = RIGHT_TO_LEFT_SCRIPTS.includes(new Intl.Locale(lang).maximize().script);
  const opensSo = lang === "und" && RIGHT_TO_LEFT_LETTER.test(words[0]);
  return (leftward && (isWrittenSo || opensSo)) || 2 * leftward >= words.length ? "rtl" : "ltr";
}
