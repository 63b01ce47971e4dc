"""Any installed spaCy pipeline as the recogniser."""

from collections.abc import Sequence

from geotk.errors import GeotkError
from geotk.places.mention import Mention, Text, Via
from geotk.text.sentences import cap_length, without_surrogates
from geotk.text.spans import Span

# The labels that spaCy's own pipelines, across their languages, give to places.
_PLACE_LABELS = frozenset(
    {"GPE", "LOC", "GPE_LOC", "GPE_ORG", "LOCATION", "LC", "placeName", "geogName"}
)
_DEMONYM_LABEL = "NORP"
_SCORE = 0.75  # spaCy gives no probabilities; this is about its precision on news.
_MAX_CHARS = 100_000


class SpacyRecognizer:
    def __init__(self, name: str, demonyms: bool = False) -> None:
        import spacy

        try:
            self._nlp = spacy.load(
                name, exclude=["parser", "lemmatizer", "tagger", "attribute_ruler"]
            )
        except (OSError, ValueError) as error:
            raise GeotkError(f"could not load the spaCy pipeline {name}: {error}") from error
        self.lang = str(self._nlp.lang)
        self._labels = _PLACE_LABELS | ({_DEMONYM_LABEL} if demonyms else set())

    def recognize(self, texts: Sequence[Text]) -> list[list[Mention]]:
        via = Via.ENGLISH if self.lang == "en" else Via.DIRECT
        parts = (
            (without_surrogates(part.of(text)), (owner, part.start))
            for owner, (text, _) in enumerate(texts)
            for part in cap_length(text, Span(0, len(text)), _MAX_CHARS)
        )
        mentions: list[list[Mention]] = [[] for _ in texts]
        for document, (owner, offset) in self._nlp.pipe(parts, as_tuples=True):
            for entity in document.ents:
                if entity.label_ in self._labels:
                    start = entity[int(len(entity) > 1 and entity[0].text == "the")].idx
                    span = Span(start, entity.end_char).shifted(offset)
                    is_demonym = entity.label_ == _DEMONYM_LABEL
                    mentions[owner].append(Mention(span, _SCORE, via, is_demonym=is_demonym))
        return mentions
