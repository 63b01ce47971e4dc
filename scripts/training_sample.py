"""The sample of public corpora that the direct recogniser learns from."""

import gzip
import json
import random
from pathlib import Path

# Characters drawn from the records with a place and from those with none. Encoding is the cost
# of training, so scripts that mBERT transfers to badly get the larger share.
BUDGETS = {
    "spans-ar-idrisi": (110_000, 25_000),
    "spans-da-uner-ddt": (70_000, 30_000),
    "spans-en-uner-ewt": (30_000, 25_000),
    "spans-hr-uner-set": (90_000, 25_000),
    "spans-ja-stockmark": (75_000, 30_000),
    "spans-ko-klue": (40_000, 40_000),
    "spans-pt-uner-bosque": (150_000, 45_000),
    "spans-ru-factrueval": (85_000, 35_000),
    "spans-sk-uner-snk": (13_000, 10_000),
    "spans-sr-uner-set": (40_000, 10_000),
    "spans-th-thainer": (130_000, 25_000),
    "spans-tr-wikiner": (170_000, 45_000),
    "spans-zh-uner-gsdsimp": (65_000, 25_000),
}


def sample_corpora(folder: Path) -> list[dict]:
    """Records of `folder` within BUDGETS, each with its `corpus`; the same ones on every run."""
    sample = []
    for corpus, budgets in BUDGETS.items():
        with gzip.open(folder / f"{corpus}-train.jsonl.gz") as lines:
            records = list({r["text"]: r for r in map(json.loads, lines)}.values())
        random.Random(0).shuffle(records)
        for with_place, budget in zip((True, False), budgets, strict=True):
            for record in records:
                if bool(record["gold"]) == with_place and budget > 0:
                    budget -= len(record["text"])
                    sample.append(record | {"corpus": corpus})
    return sample
