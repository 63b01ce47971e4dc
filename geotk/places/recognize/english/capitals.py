"""The runs of capitalised words in an English sentence that may be names."""

from geotk.gazetteer.matching import NameMatch
from geotk.gazetteer.place import Form, Kind
from geotk.places.recognize.recasing import Reader, Sentence

_NEVER_PLACES = frozenset(
    "I RT Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April "  # noqa: SIM905
    "May June July August September October November December Jan Feb Aug Sept Oct Nov Dec".split()
)
_JOINING = frozenset(("of", "-", "&", "de", "al", "upon"))
_OPENING = frozenset('"(:.?!')


def name_runs(sentence: Sentence, reader: Reader) -> list[tuple[int, int]]:
    """Each run's first and last word. A common word that only opens a sentence is in none."""
    words = sentence.words
    runs: list[tuple[int, int]] = []
    for index, word in enumerate(words):
        if not word.form[0].isupper():
            continue
        is_word = word.form in _NEVER_PLACES or (
            _opens(sentence, index) and reader.is_common(word.form)
        )
        if is_word and not any(n.first == index and _outweighs_word(n) for n in sentence.names):
            continue
        if runs and _joins(sentence, runs[-1][1], index):
            runs[-1] = (runs[-1][0], index)
        else:
            runs.append((index, index))
    return runs


def _outweighs_word(name: NameMatch) -> bool:
    """Whether an everyday word may well be this place here: Nice, or the New of New York."""
    place, form = name.best
    if name.first < name.last:
        return True
    return place.kind is Kind.COUNTRY or (form is Form.MAIN and place.prominence > 5)


def _opens(sentence: Sentence, index: int) -> bool:
    for word in reversed(sentence.words[max(index - 3, 0) : index]):
        if word.form in _OPENING or word.form[0].isalnum():
            return word.form in _OPENING
    return True


def _joins(sentence: Sentence, last: int, index: int) -> bool:
    before, word = sentence.words[last], sentence.words[index]
    if before.in_hashtag != word.in_hashtag or index > last + 2:
        return False
    if index == last + 1:
        return word.start - before.end <= (not word.in_hashtag)
    between = sentence.words[last + 1].form
    is_initial = len(before.form) == 1 and (len(word.form) == 1 or word.start > before.end + 1)
    is_initial &= last == 0 or sentence.words[last - 1].form != "." or len(word.form) == 1
    return between in _JOINING or (between == "." and (is_initial or before.form in ("St", "Mt")))
