"""Put what train.py made into the package: `python scripts/tagger/ship.py WORK`."""

import sys
from pathlib import Path

import numpy as np
import pretrained

from geotk.models.tagger_network import WEIGHTS
from geotk.places.recognize.tagger_input import EVIDENCE


def main(work: Path) -> None:
    with np.load(work / "start.npz") as start:
        arrays = {name: start[name] for name in ("mean", "basis", "centres", "codes")}
    pieces, scores = pretrained.vocabulary()
    arrays |= {
        "pieces": np.frombuffer("\n".join(pieces).encode(), np.uint8),
        "scores": np.array(scores, np.float32),
        "digits": [*EVIDENCE.values()],
    }
    with np.load(work / "network.npz") as network:
        arrays |= {f"network/{name}": network[name] for name in network}
    np.savez_compressed(WEIGHTS, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
