"""Rebuild the weights of the direct recogniser.

    python scripts/train_direct.py ../shared/data/places/train

A twentieth of the public records is held out, and its F1 is printed after each epoch.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from generated_text import generate
from torch import nn
from training_sample import sample_corpora

from geotk.gazetteer.lookup import load_gazetteer
from geotk.library.environment import this_host
from geotk.models.batching import by_length
from geotk.models.encoder import load_encoder
from geotk.models.pretrained import MULTILINGUAL
from geotk.places.mention import Text
from geotk.places.recognize.direct.head_inputs import EVIDENCE_SIZE, Units, describe
from geotk.places.recognize.direct.lstm_head import BEGIN, INSIDE, OUTSIDE, WEIGHTS
from geotk.places.recognize.direct.recognizer import tagged_runs
from geotk.places.recognize.recasing import Reader
from geotk.text.spans import Span

EPOCHS = 9
WORD_SIZE, EVIDENCE_WIDTH, STATE_SIZE = 256, 48, 128


@dataclass
class Example:
    vectors: torch.Tensor
    evidence: torch.Tensor
    tags: torch.Tensor


class Network(nn.Module):
    """The network that geotk.places.tagger.Tagger runs."""

    def __init__(self) -> None:
        super().__init__()
        width = WORD_SIZE + EVIDENCE_WIDTH
        self.words = nn.Linear(768, WORD_SIZE)
        self.evidence = nn.Linear(EVIDENCE_SIZE, EVIDENCE_WIDTH)
        self.ahead = nn.LSTM(width, STATE_SIZE)
        self.behind = nn.LSTM(width, STATE_SIZE)
        self.tags = nn.Linear(width + 2 * STATE_SIZE, 3)

    def forward(self, batch: list[Example]) -> torch.Tensor:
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


def example_of(units: Units, gold: list[dict]) -> Example:
    tags = [OUTSIDE] * len(units.spans)
    for place in sorted(gold, key=lambda place: place["end"] - place["start"]):
        span = Span(place["start"], place["end"])
        covered = [i for i, unit in enumerate(units.spans) if unit.overlaps(span)]
        for i in covered:
            tags[i] = BEGIN if i == covered[0] else INSIDE
    vectors = torch.from_numpy(units.vectors).half()
    return Example(vectors, torch.from_numpy(units.evidence), torch.tensor(tags))


def encode(records: list[dict]) -> list[Example]:
    encoder = load_encoder(this_host(), MULTILINGUAL)
    texts = [Text(record["text"], record["lang"]) for record in records]
    return [
        example_of(units, records[owner]["gold"])
        for owners, sentences in Reader(
            encoder.vocabulary, load_gazetteer(this_host())
        ).read_in_groups(texts)
        for owner, units in zip(owners, describe(encoder, sentences), strict=True)
        if units.spans
    ]


def batches(examples: list[Example]) -> list[list[Example]]:
    shuffled = random.sample(examples, len(examples))
    groups = list(by_length([len(example.tags) for example in shuffled], 1000))
    random.shuffle(groups)
    return [[shuffled[i] for i in group] for group in groups]


@torch.no_grad()
def span_f1(network: Network, examples: list[Example]) -> float:
    network.eval()
    right = total = 0
    for batch in batches(examples):
        probabilities = network(batch).softmax(dim=2).numpy()
        for column, example in enumerate(batch):
            found = set(tagged_runs(probabilities[: len(example.tags), column]))
            gold = set(tagged_runs(np.eye(3)[example.tags.numpy()]))
            right += len(found & gold)
            total += len(found) + len(gold)
    return 2 * right / total


def train(examples: list[Example], held_out: list[Example]) -> Network:
    network = Network()
    steps = EPOCHS * len(batches(examples))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        network.train()
        for batch in batches(examples):
            tags = nn.utils.rnn.pad_sequence([e.tags for e in batch], padding_value=-100)
            scores = network(batch).flatten(0, 1)
            loss = nn.functional.cross_entropy(scores, tags.flatten(), reduction="sum") / 1000
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1}: held-out F1 {span_f1(network, held_out):.3f}", flush=True)
    return network


def save(network: Network) -> None:
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    weights["evidence.weight"] = 3 * weights["evidence.weight"]
    np.savez_compressed(WEIGHTS, **{name: w.astype(np.float16) for name, w in weights.items()})


def main(folder: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    sample = sample_corpora(folder)
    training = [record for i, record in enumerate(sample) if i % 20]
    save(train(encode(training + generate(training)), encode(sample[::20])))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
