"""The examples that the head on mBERT learns from. Encoding them is the cost, so they are few."""

import random
from collections import defaultdict
from dataclasses import replace

from example import Example

# Characters for each group, or for each of NTREX's languages. Scripts that mBERT transfers to
# badly, and characters that hold a whole word, count for more.
_BUDGET, _NTREX_BUDGET = 110_000, 24_000
_WEIGHTS = {"ar-idrisi": 1.5, "fa-parstwiner": 2, "ru-factrueval": 1.5, "th-thainer": 1.6}
_WEIGHTS |= {"kk-kaznerd": 1.6, "tr-wikiner": 1.5, "patterns": 1.5, "pt-uner-bosque": 1.5}
_WEIGHTS |= dict.fromkeys(("zh-uner-gsd", "zh-uner-gsdsimp", "mixed"), 0.6)
_WEIGHTS |= dict.fromkeys(("sk-uner-snk", "sr-uner-set", "nb-uner-ndt", "nn-uner-ndt"), 0.4)
_WITH_PLACES = 0.65
_LONGEST = 300


def sample(examples: list[Example]) -> list[Example]:
    pools = defaultdict(list)
    for example in examples:
        is_ntrex = example.group == "ntrex"
        is_unknown = any(span.end - span.start == len(example.text) for span in example.unknown)
        is_usual = example.convention == 0 or example.lang == "ar"
        is_wanted = example.lang != "en" or example.group == "mixed"
        if is_usual and is_wanted and not is_unknown and len(example.text) <= _LONGEST:
            key = (example.group, example.lang if is_ntrex else "", bool(example.places))
            pools[key].append(example if is_ntrex else replace(example, unknown=[]))
    rng, chosen = random.Random(0), []
    for (group, lang, has_places), pool in pools.items():
        budget = _NTREX_BUDGET if lang else _BUDGET * _WEIGHTS.get(group, 1)
        budget *= _WITH_PLACES if has_places else 1 - _WITH_PLACES
        for example in rng.sample(pool, len(pool)):
            if (budget := budget - len(example.text)) > 0:
                chosen.append(example)
    rng.shuffle(chosen)
    return chosen
