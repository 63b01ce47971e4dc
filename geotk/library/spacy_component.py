"""`nlp.add_pipe("geotk")`. spaCy imports this whenever it starts, so it loads nothing heavy."""

from collections.abc import Iterable, Iterator
from inspect import signature
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from geotk.places.settings import GeoparseSettings

_POLITICAL = ("country", "province", "county", "city")


class PlaceComponent:
    """Sets `doc._.places`, `doc.spans["places"]` with `span._.place`, and the free `doc.ents`."""

    def __init__(self, **settings: Any) -> None:
        from geotk.library.geoparser import Geoparser

        self._parser = Geoparser(**settings)
        _add_extensions()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        _add_extensions()  # A new process has none.
        for batch in minibatch(docs, batch_size):
            records = self._parser.annotate({"text": doc.text} for doc in batch)
            for doc, record in zip(batch, records, strict=True):
                _mark(doc, record["places"])
                yield doc


def _add_extensions() -> None:
    if not Span.has_extension("place"):
        Span.set_extension("place", default=None)
    if not Doc.has_extension("places"):
        Doc.set_extension("places", default=None)


def _mark(doc: Doc, places: list[dict[str, Any]]) -> None:
    doc._.places, spans, entities = places, [], list(doc.ents)
    taken = {token.i for entity in entities for token in entity}
    for place in places:
        label = "GPE" if place["kind"] in _POLITICAL else "LOC"
        span = doc.char_span(place["start"], place["end"], label, alignment_mode="expand")
        span._.place = place
        spans.append(span)
        if taken.isdisjoint(range(span.start, span.end)):
            taken.update(range(span.start, span.end))
            entities.append(span)
    doc.spans["places"] = spans
    doc.set_ents(entities, default="unmodified")


def make_component(nlp: Language, name: str, **settings: Any) -> PlaceComponent:
    """Texts are taken to be in the pipeline's language, unless that is the multilingual `xx`."""
    if not settings.get("lang") and nlp.lang not in ("xx", "mul"):
        settings["lang"] = nlp.lang
    return PlaceComponent(**settings)


def _register() -> None:
    """spaCy checks a config against the factory's signature, so that lists every setting."""
    own = signature(make_component)
    settings = signature(GeoparseSettings).parameters.values()
    parameters = [own.parameters["nlp"], own.parameters["name"]]
    parameters += [setting.replace(annotation=Any) for setting in settings]
    make_component.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    Language.factory("geotk", func=make_component)


_register()
