"""Argos Translate's packages and tokenisers, with the sentences of many texts in each batch."""

from functools import cache
from typing import Any

from geotk.models import store
from geotk.models.host import Host
from geotk.translate import argos_packages
from geotk.translate.argos_packages import Package, PackageError
from geotk.translate.decoding import Decoder, describe
from geotk.translate.local import LocalTranslator
from geotk.translate.translator import EngineSettings, Untranslatable

_LENGTH_PENALTY = 0.2  # Argos Translate's own.
# The type that a package was saved in. In int8, the public Spanish one repeats a subword.
_COMPUTE_TYPE = "default"


class Argos(LocalTranslator):
    name = "argos"

    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self._packages: dict[str, Package] = {}

    def prepare(self, lang: str, may_fetch: bool) -> str:
        package = self._packages[lang] = self._package(lang, may_fetch)
        return describe(package.folder / "model", _COMPUTE_TYPE, self._settings.beam)

    def _package(self, variety: str, may_fetch: bool) -> Package:
        host = self._settings.host
        package = argos_packages.installed(host, variety)
        if may_fetch and not host.offline and not (package and package.is_best_for(variety)):
            from geotk.translate.argos_index import fetch

            try:
                return fetch(host, variety)
            except PackageError as error:
                if not package:
                    raise Untranslatable(str(error)) from error
        if not package:
            raise Untranslatable(
                f"no package for {variety} is installed (geotk models pull {variety})"
            )
        return package

    def translate_sentences(self, sentences: list[str], lang: str) -> list[str]:
        tokenizer, decoder = _load(self._settings.host, self._packages[lang], self._settings.beam)
        outputs = decoder.decode([tokenizer.encode(sentence) for sentence in sentences])
        return [tokenizer.decode(output) for output in outputs]


@cache
def _load(host: Host, package: Package, beam: int) -> tuple[Any, Decoder]:
    from argostranslate.tokenizer import BPETokenizer, SentencePieceTokenizer

    with store.loading(package.folder):
        if (pieces := package.folder / "sentencepiece.model").exists():
            tokenizer = SentencePieceTokenizer(pieces)
        else:
            tokenizer = BPETokenizer(package.folder / "bpe.model", package.code, "en")
        tokenizer.encode("a")  # The tokenisers load lazily, and damage should show here.
        return tokenizer, Decoder(
            host,
            package.folder / "model",
            _COMPUTE_TYPE,
            beam=beam,
            length_penalty=_LENGTH_PENALTY,
            prefix=package.target_prefix,
        )
