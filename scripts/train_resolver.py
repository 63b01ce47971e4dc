"""Fit the resolver's ranker: python scripts/train_resolver.py ../shared/data/places/train

It learns from the geocoded training corpora and from texts made from the gazetteer, and has to be
run again when the gazetteer's table, its matching or the ranker's features change.
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from made_up_reports import Reporter

from geotk.gazetteer.distance import NEAR_KM, distance_km
from geotk.gazetteer.lookup import Gazetteer, load_embedded
from geotk.gazetteer.matching import candidates
from geotk.gazetteer.place import Place
from geotk.library.environment import this_host
from geotk.places.guidance import Guidance
from geotk.places.mention import Mention, Text, Via, without_overlaps
from geotk.places.resolve import ranker
from geotk.places.resolve.evidence import Evidence
from geotk.places.resolve.namesakes import Namesakes, tabulate
from geotk.places.resolve.neighbours import neighbours
from geotk.places.resolve.passages import Passage, PassageReader
from geotk.text.spans import Span

SEED = 0
MADE_UP_TEXTS = 50_000
MADE_UP_WEIGHT = 0.5
HIDDEN_UNITS = (16, 48, 48)  # Of each network.
EPOCHS, BATCH_NAMES, RATE, DECAY = 12, 512, 0.01, 0.05
WRONG_LABELS = 0.01  # The share of labels that is taken to be mistaken.
SAME_PLACE_KM = 20


class Example(NamedTuple):
    """A passage. Each name has a weight, and a flag for each candidate that is right."""

    passage: Passage
    weights: list[float]
    right: list[np.ndarray]


class Labelled(NamedTuple):
    mention: Mention
    gold: dict
    weight: float
    namesakes: Namesakes | None = None  # In place of the gazetteer's.


def right_candidates(places: list[Place], gold: dict) -> np.ndarray:
    """By id, else those at the spot, else any that would be scored as right."""
    lat, lon, radius = np.array([(place.lat, place.lon, place.radius_km) for place in places]).T
    km = distance_km(gold["lat"], gold["lon"], lat, lon)
    wanted = gold.get("id") or f"geonames:{gold.get('geonameid')}"
    same = np.array([place.id == wanted for place in places])
    for right in (
        same,
        km <= np.maximum(radius / 2, SAME_PLACE_KM),
        km <= np.maximum(radius, NEAR_KM),
    ):
        if right.any():
            break
    return right


def examples_of(reader: PassageReader, text: Text, labelled: list[Labelled]) -> Iterator[Example]:
    mentions, remaining = [item.mention for item in labelled], iter(labelled)
    for passage in reader.read(text, mentions, neighbours(text, mentions), {}):
        weights = [0.0] * len(passage.names)
        right = [np.zeros(len(name.namesakes.places), bool) for name in passage.names]
        for sense, item in zip(passage.senses, remaining, strict=False):
            if sense is None or weights[sense] or item.gold.get("lat") is None:
                continue
            name = passage.names[sense]
            if item.namesakes:
                # A name whose only bearer is hidden has nothing to learn or to tell.
                changes = {"namesakes": item.namesakes} if item.namesakes.places else {"voice": 0}
                name = passage.names[sense] = name._replace(**changes)
            weights[sense] = item.weight * name.voice
            right[sense] = right_candidates(name.namesakes.places, item.gold)
        if any(weights):
            yield Example(passage, weights, right)


def corpus_texts(path: Path) -> Iterator[tuple[Text, list[Labelled]]]:
    """A name that a corpus repeats counts by the square root of its mentions."""
    with gzip.open(path) as lines:
        records = list(map(json.loads, lines))
    counts = Counter(name for r in records for name in {gold["text"] for gold in r["gold"]})
    for record in records:
        golds = {Span(gold["start"], gold["end"]): gold for gold in record["gold"]}
        mentions = without_overlaps([Mention(span, 1, Via.DIRECT) for span in golds])
        labelled = [
            Labelled(m, golds[m.span], counts[golds[m.span]["text"]] ** -0.5) for m in mentions
        ]
        yield Text(record["text"], record["lang"]), labelled


def made_up_texts(gazetteer: Gazetteer) -> Iterator[tuple[Text, list[Labelled]]]:
    reporter, lookup = Reporter(gazetteer, SEED), cache(partial(candidates, gazetteer))
    for _ in range(MADE_UP_TEXTS):
        text, lang, places = reporter.report()
        labelled = []
        for span, place, is_hidden in places:
            listed = lookup(span.of(text), lang, None)
            found = [candidate for candidate in listed if not is_hidden or candidate.place != place]
            found = reporter.rerouted(found, place, lang)
            namesakes = None if found == listed else tabulate(gazetteer, found, lang, Guidance())
            gold = {"lat": place.lat, "lon": place.lon, "id": place.id}
            labelled.append(Labelled(Mention(span, 1, Via.DIRECT), gold, MADE_UP_WEIGHT, namesakes))
        yield Text(text, lang), labelled


def gradients(network: ranker.Network, features, counts, right, weights) -> list[np.ndarray]:
    """Of the weighted log loss of the right candidates, or of "not listed" if none is right."""
    starts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    believed = ranker.probabilities(network.scores(features).astype(float), starts, owners)
    on_right = np.add.reduceat(believed * right, starts)
    is_listed = np.add.reduceat(right.astype(int), starts) > 0
    likelihood = np.where(is_listed, on_right, 1 - np.add.reduceat(believed, starts))
    trust = likelihood / (likelihood + WRONG_LABELS / (counts + 1))
    wanted = believed * right / np.maximum(on_right, 1e-300)[owners]
    errors = ((believed - wanted) * (weights * trust)[owners] / weights.sum()).astype(np.float32)
    active = np.maximum(features @ network.hidden + network.hidden_bias, 0)
    inner = np.outer(errors, network.output) * (active > 0)
    return [errors @ features, errors.sum(), features.T @ inner, inner.sum(axis=0), errors @ active]


def fit(features, counts, right, weights, units: int, chance: np.random.Generator):
    """AdamW on standardised features; the standardising is then folded into the weights."""
    mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.3)
    features = (features - mean) / spread
    width = features.shape[1]
    shapes = (width, 1, (width, units), units, units)
    network = ranker.Network(*(chance.normal(0, 0.1, shape).astype(np.float32) for shape in shapes))
    means, squares = ([np.zeros_like(part) for part in network] for _ in range(2))
    starts, taught = np.cumsum(counts) - counts, np.flatnonzero(weights)
    batches = [
        batch
        for _ in range(EPOCHS)
        for batch in np.array_split(chance.permutation(taught), len(taught) // BATCH_NAMES)
    ]
    for step, names in enumerate(batches, 1):
        sizes = counts[names]
        rows = np.repeat(starts[names] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        slopes = gradients(network, features[rows], sizes, right[rows], weights[names])
        rate = RATE * min(1, 2 * (1 - step / len(batches)))
        for part, slope, first, second in zip(network, slopes, means, squares, strict=True):
            first += 0.1 * (slope - first)
            second += 0.01 * (slope**2 - second)
            part -= rate * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.99**step)) + 1e-8)
        for part in (network.hidden, network.output):
            part *= 1 - rate * DECAY
    linear, hidden = network.linear / spread, network.hidden / spread[:, None]
    return ranker.Network(
        linear,
        network.bias - mean @ linear,
        hidden,
        network.hidden_bias - mean @ hidden,
        network.output,
    )


def read_examples(folder: Path) -> list[Example]:
    gazetteer = load_embedded(this_host())
    reader = PassageReader(gazetteer, Guidance())
    texts = [text for path in sorted(folder.glob("geocoded-*")) for text in corpus_texts(path)]
    texts += made_up_texts(gazetteer)
    return [example for text in texts for example in examples_of(reader, *text)]


def train(examples: list[Example]) -> list[ranker.Network]:
    passages = [example.passage for example in examples]
    batches = [Evidence(passages[at : at + 200]) for at in range(0, len(passages), 200)]
    flags = [flags for example in examples for flags in example.right]
    counts, right = np.array(list(map(len, flags))), np.concatenate(flags)
    weights = np.array([weight for example in examples for weight in example.weights])
    chance, networks = np.random.default_rng(SEED), []
    for units in HIDDEN_UNITS:
        features = np.concatenate(
            [
                (
                    batch.features(ranker.beliefs(networks, batch))
                    if networks
                    else batch.own_features
                ).astype(np.float32)
                for batch in batches
            ]
        )
        networks.append(fit(features, counts, right, weights, units, chance))
    return networks


def save(networks: list[ranker.Network]) -> None:
    arrays = {
        f"{part}_{stage}": values
        for stage, network in enumerate(networks)
        for part, values in network._asdict().items()
    }
    np.savez_compressed(ranker.WEIGHTS, **arrays)


if __name__ == "__main__":
    save(train(read_examples(Path(sys.argv[1]))))
