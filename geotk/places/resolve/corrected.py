"""A text's mentions, with the user's corrections made."""

from collections.abc import Iterator

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import Form, Place
from geotk.places.mention import Mention, Text, Via, without_overlaps
from geotk.places.resolve.corrections import Corrections
from geotk.text.spans import Span
from geotk.text.spelling import name_key
from geotk.text.words import split_words


def corrected(
    gazetteer: Gazetteer, corrections: Corrections, text: Text, mentions: list[Mention]
) -> tuple[list[Mention], dict[Span, Place]]:
    """The mentions, and the places that some of them are pinned to."""
    pins: dict[Span, Place] = {}
    named, unnamed = list[Mention](), list[Mention]()
    for mention in mentions:
        written = mention.span.of(text.text)
        key = name_key(written)
        is_main_name = any(entry.form is Form.MAIN for entry in gazetteer.named(key, text.lang))
        # A name of its own is no inflection of another, and no pinned word is cut out of it.
        correction = (
            corrections.exactly(key, text.lang)
            if is_main_name
            else corrections.get(written, text.lang)
        )
        if correction is None:
            (named if is_main_name else unnamed).append(mention)
        elif correction.place:
            pins[mention.span] = correction.place
            named.append(Mention(mention.span, 1.0, mention.via, mention.english))
    via = Via.ENGLISH if text.lang == "en" else Via.DIRECT
    missed = dict(_pinned_names(corrections, text))
    found = named + [Mention(span, 1.0, via) for span in missed]
    longest_first = sorted(found, key=lambda mention: mention.span.start - mention.span.end)
    return without_overlaps(longest_first + unnamed), missed | pins


def _pinned_names(corrections: Corrections, text: Text) -> Iterator[tuple[Span, Place]]:
    words = split_words(text.text, Span(0, len(text.text)))
    units = [unit for word in words for unit in word.smallest_units()]
    keys = [name_key(unit.form) for unit in units]
    uses_capitals = not text.text.islower()
    for first, opening in enumerate(units):
        key = ""
        for last in range(first, len(units) if keys[first] else 0):
            span = Span(opening.start, units[last].end)
            written = span.of(text.text)
            correction = corrections.get(written, text.lang) if keys[last] else None
            # Pinning Mobile does not make a place of "mobile phones".
            is_common_word = uses_capitals and written.islower() and not opening.in_hashtag
            if (
                correction
                and correction.place
                and (correction.text.islower() or not is_common_word)
            ):
                yield span, correction.place
            key += keys[last]
            if not corrections.begins_name(key):
                break
