"""Well-known places that a name resembles, for one that the gazetteer has in no such spelling."""

from collections.abc import Iterator

from rapidfuzz.distance import Indel
from rapidfuzz.process import extract

from geotk.gazetteer.lookup import Gazetteer
from geotk.gazetteer.place import TOWNS, Kind, Named, Place, Usage
from geotk.text.inflection import without_prefixes
from geotk.text.language_codes import UNDETERMINED
from geotk.text.sounds import ANY_SCRIPT, Sound, sounds_of
from geotk.text.spelling import name_key, romanised, script_of

# What each fact adds to the odds, in log10, that a name means the place it resembles. Rounded from
# a logistic fit to the places of NTREX's training part, with villages as the names to refuse.
_AT_FIRST = -5.4
_PROMINENCE, _MOST_PROMINENT = 0.6, 8
_SHARED_LETTER, _ADDED_LETTER, _ADDED_CONSONANT = 0.5, -0.6, -0.5
_MISSING_LETTER, _UNWRITTEN_VOWEL = -0.45, -0.15
_PREFIX, _ENDING, _LETTER_OF_ENDING = -0.7, -0.6, -0.1
_LISTED_IN_ITS_SCRIPT = -1.0  # Then its spelling would mostly have matched.
# Well-known places are seldom unlisted in these, and the last two leave out vowels.
_SCRIPT = {"LATIN": -1.0, "CYRILLIC": -1.0, "ARABIC": -0.7, "HEBREW": -0.7}
_VOWELLESS = ("ARABIC", "HEBREW")
_LEAST_ODDS, _NEAR_BEST = -0.5, 0.7
_SHORTEST = 3
_SETTLED = (*TOWNS, Kind.COUNTY, Kind.PROVINCE, Kind.COUNTRY)


def is_translation(named: Named, key: str) -> bool:
    """Whether other languages put the meaning of a place's name so, as in Casa Blanca."""
    if named.usage is not Usage.FOREIGN or named.place.kind in _SETTLED or not key.isascii():
        return False
    return Indel.normalized_similarity(key, romanised(named.place.name)) < 0.5


def resembling(gazetteer: Gazetteer, name: str, lang: str) -> dict[Place, float]:
    """Places with a name that sounds like this one or like its stem, and the chance of each."""
    key = name_key(name)
    script = script_of(key[0]) if key else ""
    is_plain_latin = script == ANY_SCRIPT and lang in ("", "en", UNDETERMINED)
    if len(key) < _SHORTEST or is_plain_latin or script in ("CJK", "DIGIT"):
        return {}
    stems = _stems(key, lang, len(name_key(name.split()[-1])) // 2)
    found: dict[Place, float] = {}
    missing = _UNWRITTEN_VOWEL if script in _VOWELLESS else _MISSING_LETTER
    for listed_in in dict.fromkeys([ANY_SCRIPT, script]):
        before = (
            _AT_FIRST + _SCRIPT.get(script, 0) + _LISTED_IN_ITS_SCRIPT * (listed_in != ANY_SCRIPT)
        )
        for sound, affixes in stems.items():
            for heard, letters in _alike(gazetteer, listed_in, sound, missing):
                evidence = before + affixes + letters
                if evidence + _PROMINENCE * _MOST_PROMINENT < _LEAST_ODDS:
                    continue
                for place in gazetteer.heard_as(listed_in, heard):
                    odds = evidence + _PROMINENCE * min(place.prominence, _MOST_PROMINENT)
                    if odds >= found.get(place, _LEAST_ODDS):
                        found[place] = odds

    least = max(found.values(), default=0) - _NEAR_BEST
    return {place: min(1 / (1 + 10**-odds), 0.99) for place, odds in found.items() if odds > least}


def _stems(key: str, lang: str, longest_ending: int) -> dict[Sound, float]:
    """Any ending may go, and a known prefix. Each sound comes with what that does to the odds."""
    wholes = {key: 0.0} | dict.fromkeys(without_prefixes(key, lang), _PREFIX)
    stems = {
        whole[: len(whole) - cut]: odds + _ENDING * (cut > 0) + _LETTER_OF_ENDING * cut
        for whole, odds in wholes.items()
        for cut in range(min(len(whole) - _SHORTEST, longest_ending) + 1)
    }
    worst_first = sorted(stems, key=stems.__getitem__)
    return dict(zip(sounds_of(worst_first), map(stems.__getitem__, worst_first), strict=True))


def _alike(
    gazetteer: Gazetteer, script: str, sound: Sound, missing: float
) -> Iterator[tuple[Sound, float]]:
    """Listed names with the same consonants, or one fewer than a long name, and their odds."""
    size = len(sound.key)
    shorter = (sound.key[:at] + sound.key[at + 1 :] for at in range(1, size - 1) if size >= 5)
    for key, odds in (dict.fromkeys(shorter, _ADDED_CONSONANT) | {sound.key: 0.0}).items():
        listed = gazetteer.sounding(script, key)
        for letters, edits, _ in extract(sound.letters, listed, scorer=Indel.distance, limit=3):
            shared = (len(letters) + len(sound.letters) - edits) / 2
            added, lacking = len(sound.letters) - shared, len(letters) - shared
            yield (
                Sound(key, letters),
                odds + _SHARED_LETTER * shared + _ADDED_LETTER * added + missing * lacking,
            )
