"""Train the head on mBERT, once the small network is shipped: `python train_head.py WORK`."""

import pickle
import random
import subprocess
import sys
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import numpy as np
import torch
from example import Example
from head_sample import sample
from torch import nn

from geotk.library.environment import this_host
from geotk.models.batching import by_length
from geotk.places.mention import Text
from geotk.places.recognize.boundaries import tagged_runs
from geotk.places.recognize.direct.head_inputs import EVIDENCE_SIZE, Units
from geotk.places.recognize.direct.lstm_head import WEIGHTS
from geotk.places.recognize.direct.recognizer import SecondReader
from geotk.places.recognize.tagger import Tagger
from geotk.places.recognize.verdicts import BEGIN, INSIDE, OUTSIDE
from geotk.text.spans import Span

UNKNOWN = -100  # Torch's loss passes over this tag.
EPOCHS, RATE = 2, 1e-3
# Training goes on from release 0.2.0's head, which saw more of thirteen of the corpora. Ending
# part of the way back to it keeps what both know.
START = "9918f5e:geotk/places/data/direct.npz"
KEPT = 0.4
WORD_SIZE, EVIDENCE_WIDTH, STATE_SIZE = 256, 48, 128


@dataclass
class Encoded:
    vectors: torch.Tensor
    evidence: torch.Tensor
    tags: torch.Tensor


class Network(nn.Module):
    """The network that geotk.places.recognize.direct.lstm_head runs."""

    def __init__(self) -> None:
        super().__init__()
        width = WORD_SIZE + EVIDENCE_WIDTH
        self.words = nn.Linear(768, WORD_SIZE)
        self.evidence = nn.Linear(EVIDENCE_SIZE, EVIDENCE_WIDTH)
        self.ahead = nn.LSTM(width, STATE_SIZE)
        self.behind = nn.LSTM(width, STATE_SIZE)
        self.tags = nn.Linear(width + 2 * STATE_SIZE, 3)

    def forward(self, batch: list[Encoded]) -> torch.Tensor:
        vectors = nn.utils.rnn.pad_sequence([example.vectors for example in batch]).float()
        evidence = nn.utils.rnn.pad_sequence([example.evidence for example in batch])
        # Hiding whole vectors makes the head lean on the gazetteer, as it must in a new language.
        vectors = vectors * self.mask((1, len(batch), 768), 0.25)
        words = self.words(vectors) * self.mask((len(vectors), len(batch), 1), 0.05)
        own = torch.cat([words, self.evidence(3 * evidence)], dim=2).relu()
        own = own * self.mask((1, *own.shape[1:]), 0.2)
        lengths = torch.tensor([len(example.tags) for example in batch])
        backwards = (lengths - 1 - torch.arange(len(own))[:, None]) % len(own)
        columns = torch.arange(len(batch))
        after = self.behind(own[backwards, columns])[0][backwards, columns]
        joined = torch.cat([own, self.ahead(own)[0], after], dim=2)
        return self.tags(joined * self.mask((1, *joined.shape[1:]), 0.2))

    def mask(self, shape: tuple[int, ...], share: float) -> torch.Tensor:
        return nn.functional.dropout(torch.ones(shape), share, self.training)


def encoded(units: Units, example: Example) -> Encoded:
    is_unknown = (any(map(unit.overlaps, example.unknown)) for unit in units.spans)
    tags = [UNKNOWN if flag else OUTSIDE for flag in is_unknown]
    for span in sorted(example.places, key=lambda span: span.end - span.start):
        covered = [i for i, unit in enumerate(units.spans) if unit.overlaps(span)]
        for i in covered:
            tags[i] = BEGIN if i == covered[0] else INSIDE
    vectors, evidence = map(torch.from_numpy, (units.vectors, units.evidence))
    return Encoded(vectors.half(), evidence.float(), torch.tensor(tags))


def encode(examples: list[Example]) -> list[Encoded]:
    reader, found = SecondReader(this_host()), []
    for group in Tagger(this_host()).read([Text(e.text, e.lang) for e in examples]):
        parts = [(read, Span(read.words[0].start, read.words[-1].end)) for read in group]
        for read, units in zip(group, reader.describe(parts)[1], strict=True):
            found += [encoded(units, examples[read.owner])] if units.spans else []
    return found


def batches(examples: list[Encoded]) -> list[list[Encoded]]:
    shuffled = random.sample(examples, len(examples))
    groups = list(by_length([len(example.tags) for example in shuffled], 1000))
    random.shuffle(groups)
    return [[shuffled[i] for i in group] for group in groups]


@torch.no_grad()
def span_f1(network: Network, examples: list[Encoded]) -> float:
    network.eval()
    right = total = 0
    for batch in batches(examples):
        probabilities = network(batch).softmax(dim=2).numpy()
        for column, example in enumerate(batch):
            found = set(tagged_runs(probabilities[: len(example.tags), column]))
            gold = set(tagged_runs(np.eye(3)[example.tags.numpy().clip(0)]))
            right += len(found & gold)
            total += len(found) + len(gold)
    return 2 * right / total


def starting_weights() -> dict[str, torch.Tensor]:
    stored = np.load(BytesIO(subprocess.check_output(["git", "show", START])))
    weights = {name: torch.from_numpy(stored[name]).float() for name in stored}
    known = weights["evidence.weight"] / 3
    weights["evidence.weight"] = nn.functional.pad(known, (0, EVIDENCE_SIZE - known.shape[1]))
    return weights


def train(examples: list[Encoded], held_out: list[Encoded]) -> Network:
    network, start = Network(), starting_weights()
    network.load_state_dict(start)
    steps = EPOCHS * len(batches(examples))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        network.train()
        for batch in batches(examples):
            tags = nn.utils.rnn.pad_sequence([e.tags for e in batch], padding_value=UNKNOWN)
            scores = network(batch).flatten(0, 1)
            loss = nn.functional.cross_entropy(scores, tags.flatten(), reduction="sum") / 1000
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1}: held-out F1 {span_f1(network, held_out):.3f}", flush=True)
    learnt = network.state_dict()
    network.load_state_dict({name: learnt[name].lerp(start[name], KEPT) for name in start})
    return network


def save(network: Network) -> None:
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    weights["evidence.weight"] = 3 * weights["evidence.weight"]
    np.savez_compressed(WEIGHTS, **{name: w.astype(np.float16) for name, w in weights.items()})


def main(work: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    examples = encode(sample(pickle.loads((work / "examples.pickle").read_bytes())))
    held_out = len(examples) // 50
    save(train(examples[held_out:], examples[:held_out]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
