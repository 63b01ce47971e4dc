"""Reduce wordfreq's lists to the table by which `geocode` tells everyday words from names.

python scripts/reduce_word_frequencies.py

Nothing here is random: the same wordfreq gives the same file.
"""

import math

import marisa_trie
import wordfreq

from geotk.places.geocode.everyday_words import STEPS_PER_ZIPF, TABLE
from geotk.text.spelling import name_key

# The rarest words kept, on the Zipf scale. Together they fill about a megabyte.
LEAST_ENGLISH, LEAST_OTHER = 2.6, 3.6
OTHER_DISCOUNT = 0.6  # A cell is taken to be in English four times as often as in any other.


def main() -> None:
    zipfs: dict[str, float] = {}
    for lang in sorted(wordfreq.available_languages()):
        least, discount = (LEAST_ENGLISH, 0) if lang == "en" else (LEAST_OTHER, OTHER_DISCOUNT)
        for word, frequency in wordfreq.get_frequency_dict(lang).items():
            zipf = 9 + math.log10(frequency) - discount
            if zipf >= least and (key := name_key(word)) and not any(map(str.isdigit, key)):
                zipfs[key] = max(zipf, zipfs.get(key, 0))
    rows = ((key, bytes([round(zipf * STEPS_PER_ZIPF)])) for key, zipf in sorted(zipfs.items()))
    marisa_trie.BytesTrie(rows).save(str(TABLE))
    print(f"{len(zipfs):,} words, {TABLE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
