"""The second opinion on text that is not English: mBERT, under a head trained on places."""

from collections.abc import Iterator, Sequence

from geotk.gazetteer.lookup import load_gazetteer
from geotk.models.encoder import load_encoder
from geotk.models.host import Host
from geotk.models.pretrained import MULTILINGUAL
from geotk.places.mention import Mention, Via
from geotk.places.recognize.boundaries import certainty, tagged_runs, tidied
from geotk.places.recognize.direct.head_inputs import Units, describe, with_first_opinion
from geotk.places.recognize.direct.lstm_head import Head
from geotk.places.recognize.recasing import Reader, Sentence
from geotk.places.recognize.tagger import Read
from geotk.places.recognize.verdicts import OUTSIDE
from geotk.text.spans import Span

_LEAN = 0.5  # The log odds against a place: the training sample is richer in them than real text.


class SecondReader:
    def __init__(self, host: Host) -> None:
        self._encoder = load_encoder(host, MULTILINGUAL)
        self._reader = Reader(self._encoder.vocabulary, load_gazetteer(host))
        self._head = Head()

    def describe(self, parts: Sequence[tuple[Read, Span]]) -> tuple[list[Sentence], list[Units]]:
        sentences = [self._reader.read(read.text, span) for read, span in parts]
        described = zip(describe(self._encoder, sentences), parts, strict=True)
        return sentences, [
            with_first_opinion(units, read.pieces, read.verdicts.tags)
            for units, (read, _) in described
        ]

    def recognize(self, parts: Sequence[tuple[Read, Span]]) -> Iterator[list[Mention]]:
        """The places in each part of a sentence."""
        sentences, described = self.describe(parts)
        for (read, _), sentence, units, tags in zip(
            parts, sentences, described, self._head.tag(described), strict=True
        ):
            mentions = []
            for first, stop in tagged_runs(tags, _LEAN):
                probability = 1 - float(tags[first:stop, OUTSIDE].mean())
                run = Span(units.spans[first].start, units.spans[stop - 1].end)
                for span in tidied(run, read.text.text, sentence.names):
                    score = certainty(probability, span, sentence.names)
                    mentions.append(Mention(span, score, Via.DIRECT))
            yield mentions
