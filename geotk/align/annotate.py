"""The `align` command's work on records."""

import re
from bisect import bisect
from dataclasses import dataclass

from geotk.align.links import Aligner, WordPair, links_of, listed_words
from geotk.align.texts import Bitext, Passage, align_texts, passages_of, word_pair
from geotk.errors import RecordError
from geotk.records import Record, optional_text, strings_of, text_of
from geotk.text.language_codes import UNDETERMINED, language_code
from geotk.text.spans import Span, as_rows
from geotk.text.words import split_words


def has_word_lists(record: Record) -> bool:
    return "src" in record and "tgt" in record


def check(record: Record) -> None:
    if has_word_lists(record):
        strings_of(record, "src")
        strings_of(record, "tgt")
    else:
        text_of(record)
        optional_text(record, "translation")
        links_of(record)


def training_pairs(records: list[Record]) -> list[WordPair]:
    """The records' sentence pairs, for an aligner that learns from them."""
    pairs = [_listed(record) for record in records if has_word_lists(record)]
    for bitext in map(_bitext, filter(_is_translated, records)):
        pairs += [word_pair(bitext, passage) for passage in passages_of(bitext)]
    return [pair for pair in pairs if all(pair)]


def _listed(record: Record) -> WordPair:
    return listed_words(record["src"]), listed_words(record["tgt"])


def _is_translated(record: Record) -> bool:
    return not has_word_lists(record) and record.get("translation") not in (None, record["text"])


def _bitext(record: Record) -> Bitext:
    lang = language_code(record.get("lang")) or UNDETERMINED
    # What an earlier `align` added is redone, as the user may now want another method.
    given = () if record.get("aligner") not in (None, "engine") else links_of(record) or ()
    return Bitext(record["text"], lang, record["translation"], given)


@dataclass(frozen=True)
class Alignment:
    aligner: Aligner

    def annotate(self, records: list[Record]) -> list[Record]:
        listed = []
        for record in records:
            if has_word_lists(record):
                record["links"], record["aligner"] = [], self.aligner.name
                if record["src"] and record["tgt"]:
                    listed.append(record)
            elif record.get("translation") == (text := record["text"]):
                spans = [word[:2] for word in split_words(text, Span(0, len(text)))]
                record["alignment"], record["aligner"] = [[*span, *span] for span in spans], "copy"
        found = self.aligner.align(list(map(_listed, listed))) if listed else []
        for record, links in zip(listed, found, strict=True):
            record["links"] = [[source.start, target.start] for source, target in links]
        translated = list(filter(_is_translated, records))
        bitexts = list(map(_bitext, translated))
        for record, bitext, passages in zip(
            translated, bitexts, align_texts(self.aligner, bitexts), strict=True
        ):
            record["alignment"] = as_rows([link for passage in passages for link in passage.links])
            record["aligner"] = self._credit(bitext, passages)
        return records

    def _credit(self, bitext: Bitext, passages: list[Passage]) -> str:
        if not bitext.given:
            return self.aligner.name
        return f"engine+{self.aligner.name}" if any(p.realigned for p in passages) else "engine"


def _has_both_sides(record: Record) -> bool:
    return has_word_lists(record) or record.get("translation") is not None


def _lines(record: Record) -> list[tuple[str, str, str]]:
    return [line.partition("|||") for line in record["text"].split("\n") if line.strip()]


def check_parallel(record: Record) -> None:
    """Parallel text is records like the input, or fast_align's own lines with ||| in them."""
    check(record)
    if not _has_both_sides(record) and not all(bar for _, bar, _ in _lines(record)):
        raise RecordError('parallel text needs "translation", "src" and "tgt", or ||| in each line')


def as_records(parallel: list[Record]) -> list[Record]:
    records = []
    for record in parallel:
        if _has_both_sides(record):
            records.append(record)
        else:
            records += [
                {"src": one.split(), "tgt": other.split()} for one, _, other in _lines(record)
            ]
    return records


def pharaoh(records: list[Record]) -> bytes:
    """A line of i-j pairs for each record. In texts, words are counted between white space."""
    lines = []
    for record in records:
        links = record.get("links") if has_word_lists(record) else _between_spaces(record)
        lines.append(" ".join(f"{i}-{j}" for i, j in links or ()) + "\n")
    return "".join(lines).encode()


def _between_spaces(record: Record) -> list[tuple[int, int]]:
    source, target = (
        [word.start() for word in re.finditer(r"\S+", record.get(field) or "")]
        for field in ("text", "translation")
    )
    links = links_of(record) or ()
    return sorted({(bisect(source, a.start) - 1, bisect(target, b.start) - 1) for a, b in links})
