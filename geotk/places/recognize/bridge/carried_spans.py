"""Mending a span that the alignment carried back from English."""

from geotk.gazetteer.generic_words import kind_of_word
from geotk.text.spans import Link, Span
from geotk.text.spelling import script_of
from geotk.text.words import Word

_LONGEST_GENERIC = 3
# Characters that join Chinese and Japanese clauses, and so end a name that is spelt by its sound.
_FUNCTION_CHARACTERS = frozenset(
    "的了在是和與与及或於于到從从至被把將将對对為为有之等中上下個个這这那位前後后"
)


def uses_capitals(words: list[Word]) -> bool:
    return any(word.form[0].isupper() for word in words)


def before_gloss(aligned: Span, options: list[Span], text: str) -> Span:
    """In 里昂（Lyon） the place is the name that the brackets explain."""
    glossed = [span for span in options if text[span.end : aligned.start].strip() in ("(", "（")]
    return min(glossed, default=aligned)


def namesake_meant(
    aligned: Span | None, options: list[Span], text: str, only_aligned: bool
) -> Span | None:
    """The namesake that the alignment points at, or else the one nearest to where it points."""
    touching = [span for span in options if aligned and span.overlaps(aligned)]
    if not (aligned and touching):
        near = aligned.start if aligned else 0
        return (
            None
            if only_aligned
            else min(options, key=lambda s: (abs(s.start - near), -s.end), default=None)
        )
    best = max(touching, key=lambda span: span.end - span.start)
    if only_aligned:
        return best
    before, after = text[aligned.start : best.start].strip(), text[best.end : aligned.end].strip()
    return Span(
        aligned.start if _belongs(before) else best.start,
        aligned.end if _belongs(after) else best.end,
    )


def _belongs(extra: str) -> bool:
    """Whether what the alignment adds to a known name is part of it: 省, or a capitalised word."""
    generic = kind_of_word(extra) is not None and not extra.islower()
    return bool(extra) and (generic or extra[0].isupper() or extra[0] in "'’")


def with_generic(span: Span, others: list[Link], text: str) -> Span:
    """Chinese and Japanese add 州 or 山脈 to a name where English has no word for it."""
    if script_of(text[span.end - 1]) in ("CJK", "KATAKANA"):
        for length in range(_LONGEST_GENERIC, 0, -1):
            if any(link.source.overlaps(Span(span.end, span.end + length)) for link in others):
                continue
            generic = text[span.end : span.end + length]
            if (
                len(generic) == length
                and generic.isalpha()
                and generic not in "都道"
                and kind_of_word(generic)
            ):
                return Span(span.start, span.end + length)
    return span


def over_unlinked(span: Span, others: list[Link], text: str) -> Span:
    """A name spelt by sound in Chinese is linked by a few of its characters; the rest by none."""
    linked = {position for link in others for position in range(*link.source)}

    def is_free(position: int) -> bool:
        char = text[position : position + 1] if position >= 0 else ""
        return (
            bool(char)
            and script_of(char) == "CJK"
            and position not in linked
            and char not in _FUNCTION_CHARACTERS
        )

    start, end = span
    if script_of(text[start]) == "CJK":
        while span.start - start < 4 and is_free(start - 1):
            start -= 1
        while end - span.end < 4 and is_free(end):
            end += 1
    return Span(start, end)


def whole_words(span: Span, words: list[Word]) -> Span | None:
    """The span widened to whole words, less punctuation and function words at its ends."""
    covered = [word for word in words if span.overlaps(Span(word.start, word.end))]
    named = [word for word in covered if word.form[0].isalnum()]
    if any(word.form[0].isupper() for word in named):
        named = [word for word in named if not word.form.islower()]
    elif uses_capitals(words[1:]) and all(word.form.islower() for word in named):
        return None
    if not named:
        return None
    first, last = named[0], named[-1]
    return Span(
        max(span.start, first.start) if first.is_divisible else first.start,
        min(span.end, last.end) if last.is_divisible else last.end,
    )
