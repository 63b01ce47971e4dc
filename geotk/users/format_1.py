"""The content of a model file of format 1, laid out as in the present format.

That format did not count a term's users. A term is taken to be common if it has a weight in
enough cities, since each of those had a user of its own who wrote it.
"""

from typing import Any

import numpy as np

from geotk.users.blend.name_trust import NameTrust
from geotk.users.blend.text_tables import TermTable
from geotk.users.classifier import LEAST_PUBLIC_USERS
from geotk.users.matrices import Sparse
from geotk.users.place_names import PROFILE_TRUST
from geotk.users.words.selection import POOLED

type Content = dict[str, Any]


def upgraded(content: Content) -> Content:
    least = 0 if content["paper"] else LEAST_PUBLIC_USERS
    upgrade = _blend if content["method"] == "blend" else _per_language
    return content | {"classifier": upgrade(content["classifier"], least)}


def _blend(old: Content, least: int) -> Content:
    def table(levels: list[Sparse]) -> Content:
        cities = np.diff(levels[0].indptr)
        return vars(TermTable.of(np.arange(len(cities)), levels, cities >= least))

    signals = old["signals"]
    return {
        "words": old["words"],
        "people": signals["priors"][POOLED],
        "priors": signals["priors"],
        "levels": signals["levels"],
        "tables": {
            "words": {lang: table(odds[:3]) for lang, odds in signals["odds"].items()},
            "grams": {lang: table(odds[3:]) for lang, odds in signals["odds"].items()},
        },
        "name_trust": vars(NameTrust.starting(rare=signals["name_trust"])),
        "network": signals["network"],
        "weights": old["weights"],
        "profile_trust": PROFILE_TRUST,
        "counts": {},
    }


def _per_language(old: Content, least: int) -> Content:
    for model in old.values():
        linear = model["linear"]
        # Logistic regression gives every word a weight in every city, which shows nothing.
        cities = np.diff(linear["weights"].indptr) * (not linear["normalised"])
        model["is_common"] = (cities >= least).astype(np.uint8)
    return old
