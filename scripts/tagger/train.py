"""Train the small network: `python train.py WORK`. It takes about an hour on one core."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from batches import Batch, Examples
from network import Network, load
from torch import nn

LAYERS, PIECES, BATCH_PIECES, RATE = 3, 5e6, 800, 2e-4
COARSENESS = 0.13  # Of the shipped weights' steps, in standard deviations.
UNKNOWN, BY_ENGLISH_TAGGER = -1, -2  # Tags, beside outside, begin and inside.
# Against a group's usual share: less of old military reports, more of edited text that is scarce.
EMPHASIS = {"en-wotr": 0.4} | dict.fromkeys(
    ("en-gum", "en-uner-ewt", "ru-factrueval", "ko-klue"), 1.5
)
WORK = Path(sys.argv[1])
LAYOUT = json.loads((WORK / "layout.json").read_text())
RNG = np.random.default_rng(0)


@torch.no_grad()
def english_labels(examples: Examples) -> torch.Tensor:
    """The English tagger's probability of each CoNLL label, for the pieces that are left to it."""
    weights, sentences = load(WORK / "english.npz"), Examples(WORK / "english_pieces.npz")
    tagger = Network(weights, 12, [1], len(LAYOUT["conll"])).eval()
    tagger.new_head.load_state_dict({p: weights[f"classifier.{p}"] for p in ("weight", "bias")})
    columns = examples.columns
    is_left = columns["tags"] == BY_ENGLISH_TAGGER
    firsts = columns["starts"][columns["is_english"][columns["starts"]] > 0]
    found = torch.zeros(len(sentences.columns["ids"]), len(LAYOUT["conll"]))
    plan = sentences.plan(1500, np.random.default_rng(0), np.flatnonzero(is_left[firsts]))
    for batch in sentences.batches(plan):
        scores = tagger(batch["ids"], 0 * batch["ids"], batch["mask"])
        found[batch["at"][batch["mask"]]] = scores.softmax(-1)[batch["mask"]]
    return found[columns["english_step"].cumsum(0)] * is_left[:, None]


def drawn(examples: Examples) -> np.ndarray:
    """Sentences to learn from: small groups and those with a place or a namesake more often."""
    starts, tags, groups, evidence = (
        examples.columns[name].numpy() for name in ("starts", "tags", "group", "evidence")
    )
    lengths, is_english = examples.lengths, tags[starts] == BY_ENGLISH_TAGGER
    has_place = np.maximum.reduceat(tags, starts) > 0
    prominence = np.unravel_index(evidence, LAYOUT["evidence"], order="F")[LAYOUT["prominence"]]
    has_namesake = np.maximum.reduceat(prominence, starts) > 0
    is_labelled = np.add.reduceat(tags == UNKNOWN, starts) <= 0.4 * lengths
    times = np.where(has_place | is_english, 1, np.where(has_namesake, 0.5, 0.2))
    times = times * is_labelled * (lengths < 120)
    sizes = np.bincount(groups, lengths * times)
    shares = sizes**0.65 * [EMPHASIS.get(name, 1) for name in examples.groups]
    times = times * (shares / sizes)[groups] * np.where(is_english, 1.5, 1)
    times *= PIECES / (times * lengths).sum()
    return np.repeat(np.arange(len(times)), (times + RNG.random(len(times))).astype(int))


def cropped(batch: Batch) -> Batch:
    """The tagger often reads only a part of a sentence."""
    length = batch["mask"].shape[1]
    if RNG.random() >= 0.5 or length < 20 or RNG.random() > 0.25:
        return batch
    size = int(RNG.integers(max(12, length // 2), length))
    start = int(RNG.integers(length - size + 1))
    return {name: v[:, start : start + size] if v.dim() == 2 else v for name, v in batch.items()}


def without_some_names(evidence: torch.Tensor) -> torch.Tensor:
    """The network must also find the places that the gazetteer lacks."""
    hidden = torch.rand(len(evidence), 1) < 0.1
    return torch.where(hidden, evidence % LAYOUT["name_evidence"], evidence)


def cross_entropy(scores: torch.Tensor, target: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return -((scores.log_softmax(-1) * target).sum(-1) * weight).sum() / weight.sum().clamp(min=1)


def one_hot(labels: torch.Tensor, size: int) -> torch.Tensor:
    return (labels[..., None] == torch.arange(size)).float()


def loss_of(outputs: torch.Tensor, batch: Batch, english: torch.Tensor) -> torch.Tensor:
    kinds = [label[2:] or "O" for label in LAYOUT["conll"]]
    to_types = torch.tensor([[kind == own for own in LAYOUT["types"]] for kind in kinds]).float()
    tag_of = [{"B-LOC": 1, "I-LOC": 2}.get(label, 0) for label in LAYOUT["conll"]]
    tags, types, *trims = outputs.split(LAYOUT["outputs"], dim=-1)
    mask, gold = batch["mask"], batch["tags"]
    wanted = one_hot(gold, 3) + english @ one_hot(torch.tensor(tag_of), 3)
    loss = cross_entropy(tags, wanted, mask & (gold != UNKNOWN))
    is_typed = mask & (gold == BY_ENGLISH_TAGGER)
    loss += 1.5 * cross_entropy(types, english @ to_types, is_typed) * is_typed.sum() / mask.sum()
    for scores, name in zip(trims, ("trim_start", "trim_end"), strict=True):
        wanted = one_hot(batch[name], scores.shape[-1])
        loss += 0.03 * cross_entropy(scores, wanted, mask & (gold > 0))
    return loss


def trainer(model: nn.Module, steps: int) -> Callable[[torch.Tensor], None]:
    groups = [
        {"params": [p for name, p in model.named_parameters() if ("new_" in name) == is_new]}
        for is_new in (False, True)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [RATE, 1e-3],
        steps,
        pct_start=0.06,
        anneal_strategy="linear",
        cycle_momentum=False,
    )

    def step(loss: torch.Tensor) -> None:
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        if schedule.last_epoch % 500 == 0:
            print(f"step {schedule.last_epoch} of {steps}: loss {loss:.3f}", flush=True)

    return step


def main() -> None:
    torch.manual_seed(0)
    examples, weights = Examples(WORK / "examples.npz"), load(WORK / "start.npz")
    english = english_labels(examples)
    groups = torch.arange(len(weights["centres"]))
    coded = weights["centres"].float()[groups, weights["codes"].long()]
    weights["pieces"] = coded.flatten(1) @ weights["basis"].float() + weights["mean"]
    network = Network(weights, LAYERS, LAYOUT["evidence"], sum(LAYOUT["outputs"]))
    plan = examples.plan(BATCH_PIECES, RNG, drawn(examples))
    step = trainer(network, len(plan))
    for batch in map(cropped, examples.batches(plan)):
        evidence = without_some_names(batch["evidence"])
        outputs = network(batch["ids"], evidence, batch["mask"], batch["convention"])
        step(loss_of(outputs, batch, english[batch["at"]]))
    np.savez_compressed(WORK / "network.npz", **network.shipped(COARSENESS))


if __name__ == "__main__":
    main()
