"""The sample of public corpora that the direct recogniser learns from."""

import gzip
import json
import random
from pathlib import Path

# Characters drawn from the records with a place and from those with none. Encoding is the cost
# of training, so scripts that mBERT transfers to badly get the larger share.
BUDGETS = {
    "spans-ar-idrisi": (130_000, 50_000),
    "spans-da-uner-ddt": (85_000, 70_000),
    "spans-en-uner-ewt": (30_000, 40_000),
    "spans-hr-uner-set": (130_000, 80_000),
    "spans-ja-stockmark": (75_000, 100_000),
    "spans-ko-klue": (40_000, 90_000),
    "spans-pt-uner-bosque": (210_000, 130_000),
    "spans-ru-factrueval": (85_000, 90_000),
    "spans-sk-uner-snk": (13_000, 20_000),
    "spans-sr-uner-set": (40_000, 25_000),
    "spans-th-thainer": (170_000, 50_000),
    "spans-tr-wikiner": (235_000, 120_000),
    "spans-zh-uner-gsdsimp": (65_000, 65_000),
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
