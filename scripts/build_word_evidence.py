"""Rebuild geotk/models/word_evidence.npz from wordfreq's lists. Nothing in it is random.

Usage: python scripts/build_word_evidence.py
"""

from collections import Counter

import numpy as np
import wordfreq
from anyascii import anyascii
from opencc import OpenCC
from romanised_hindi import spellings

from geotk.models.word_evidence import STEPS_PER_NAT, TABLE, terms
from geotk.text.cleaning import own_words

type Frequencies = Counter[str]

# wordfreq's languages that share their script with another.
SPACED = "ar bg ca cs da de en es fa fi fil fr hu id is it lt lv mk nb nl pl pt ro ru sk sl sv tr uk ur vi".split()  # noqa: E501, SIM905
# A term is kept if some language uses it this often. The floor is the frequency of unlisted ones.
LEAST_FREQUENCY, FLOOR = 1e-5, 5e-7
# Rough shares of words that are typed without their accents, and with a last vowel drawn out.
UNACCENTED, DRAWN_OUT = 0.15, 0.003
# The share of English words in Hindi that is typed in Latin letters.
ENGLISH_IN_HINDI = 0.1
SERBIAN_CYRILLIC = str.maketrans("abvgdđežzijklmnoprstćufhcčš", "абвгдђежзијклмнопрстћуфхцчш")


def listed(lang: str) -> Frequencies:
    return Counter(wordfreq.get_frequency_dict(lang, "small"))


def as_typed(lang: str) -> Frequencies:
    words = listed(lang)
    for word, frequency in list(words.items()):
        if not word.isascii() and word[0] < "\u0250":  # In Latin letters.
            words[anyascii(word)] += UNACCENTED * frequency
        if len(word) > 1 and word[-1] in "aeiou":
            words[word + word[-1]] += DRAWN_OUT * frequency
    return words


def han_characters(words: Frequencies) -> Frequencies:
    """As shares of the Han characters alone, so that kana do not count against kanji."""
    characters: Frequencies = Counter()
    for word, frequency in words.items():
        for char in word:
            if "\u3400" <= char <= "\u9fff":
                characters[char] += frequency
    total = characters.total()
    return Counter({char: frequency / total for char, frequency in characters.items()})


def traditional(words: Frequencies) -> Frequencies:
    converted = OpenCC("s2t").convert("\n".join(words)).split("\n")
    return Counter(dict(zip(converted, words.values(), strict=True)))


def in_both_alphabets(words: Frequencies) -> Frequencies:
    """wordfreq has Serbian in Latin letters only."""
    cyrillic: Frequencies = Counter()
    for word, frequency in words.items():
        joined = word.replace("lj", "љ").replace("nj", "њ").replace("dž", "џ")
        cyrillic[joined.translate(SERBIAN_CYRILLIC)] += frequency
    return words | cyrillic


def romanised_hindi() -> Frequencies:
    words = Counter({word: ENGLISH_IN_HINDI * share for word, share in listed("en").items()})
    for word, frequency in listed("hi").items():
        for spelling, share in spellings(word).items():
            words[spelling] += (1 - ENGLISH_IN_HINDI) * frequency * share
    return words


def hashed(words: Frequencies) -> tuple[np.ndarray, np.ndarray]:
    """Distinct hashes, and their frequencies."""
    hashes, starts = terms(own_words(list(words)))
    keys, positions = np.unique(hashes, return_inverse=True)
    return keys, np.bincount(positions, np.repeat(list(words.values()), np.diff(starts)))


def main() -> None:
    lists = {lang: as_typed(lang) for lang in SPACED} | {
        "sh": in_both_alphabets(as_typed("sh")),  # Bosnian, Croatian and Serbian.
        "ja": han_characters(listed("ja")),
        "zh": han_characters(listed("zh")),
        "zh-Hant": han_characters(traditional(listed("zh"))),
        "hi-Latn": romanised_hindi(),
    }
    columns = list(map(hashed, lists.values()))
    keys = np.unique(np.concatenate([own[shares > LEAST_FREQUENCY] for own, shares in columns]))
    steps = np.zeros((len(keys), len(lists)), np.uint8)
    for column, (own, shares) in enumerate(columns):
        kept = np.isin(own, keys) & (shares > FLOOR)
        nats = np.log(shares[kept] / FLOOR)
        steps[np.searchsorted(keys, own[kept]), column] = np.round(STEPS_PER_NAT * nats)
    rows, in_column = np.nonzero(steps)
    np.savez_compressed(
        TABLE,
        lists=list(lists),
        key_gaps=np.diff(keys, prepend=np.uint32(0)),
        sizes=np.bincount(rows, minlength=len(keys)).astype(np.uint8),
        columns=in_column.astype(np.uint8),
        steps=steps[rows, in_column],
    )


if __name__ == "__main__":
    main()
