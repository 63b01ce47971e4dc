"""The direct route: places found in the source text itself, in any language mBERT knows."""

from collections.abc import Iterator, Sequence

import numpy as np

from geotk.gazetteer.lookup import Gazetteer
from geotk.models.encoder import Vectors, load_encoder
from geotk.models.host import Host
from geotk.models.pretrained import MULTILINGUAL
from geotk.places.mention import Mention, Text, Via, without_overlaps
from geotk.places.recognize.direct.boundaries import tidied
from geotk.places.recognize.direct.head_inputs import describe
from geotk.places.recognize.direct.lstm_head import BEGIN, INSIDE, OUTSIDE, Tagger
from geotk.places.recognize.recasing import Reader
from geotk.text.spans import Span

_LEAN = 0.5  # The log odds against a place: the training sample is richer in them than real text.
_CEILING = 0.88  # About how often a sure span has the very boundaries that a person would give it.


class DirectRecognizer:
    def __init__(self, host: Host, gazetteer: Gazetteer) -> None:
        self._encoder = load_encoder(host, MULTILINGUAL)
        self._reader = Reader(self._encoder.vocabulary, gazetteer)
        self._tagger = Tagger()

    def recognize(self, texts: Sequence[Text]) -> list[list[Mention]]:
        mentions: list[list[Mention]] = [[] for _ in texts]
        for owners, sentences in self._reader.read_in_groups(texts):
            described = describe(self._encoder, sentences)
            tagged = self._tagger.tag(described)
            for owner, sentence, units, tags in zip(
                owners, sentences, described, tagged, strict=True
            ):
                for first, stop in tagged_runs(tags):
                    score = _CEILING * (1 - float(tags[first:stop, OUTSIDE].mean()))
                    run = Span(units.spans[first].start, units.spans[stop - 1].end)
                    for span in tidied(run, texts[owner].text, sentence.names):
                        mentions[owner].append(Mention(span, score, Via.DIRECT))
        return list(map(without_overlaps, mentions))


def tagged_runs(tags: Vectors) -> Iterator[tuple[int, int]]:
    """The likeliest runs of BEGIN INSIDE..., by Viterbi search."""
    scores = np.log(tags + 1e-9).tolist()
    best = [0.0, -np.inf, -np.inf]
    came_from = []
    for outside, begin, inside in scores:
        anywhere = best.index(max(best))
        named = BEGIN if best[BEGIN] >= best[INSIDE] else INSIDE
        came_from.append((anywhere, anywhere, named))
        best = [best[anywhere] + outside + _LEAN, best[anywhere] + begin, best[named] + inside]
    tag = best.index(max(best))
    runs, stop = [], None
    for position in reversed(range(len(scores))):
        if tag != OUTSIDE and stop is None:
            stop = position + 1
        if tag == BEGIN and stop is not None:
            runs.append((position, stop))
            stop = None
        tag = came_from[position][tag]
    return reversed(runs)
