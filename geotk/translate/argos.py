"""Argos Translate's packages and tokenisers, with the sentences of many texts in each batch."""

from functools import cache
from typing import Any

from geotk.models import store
from geotk.models.host import Host
from geotk.translate import argos_packages
from geotk.translate.argos_packages import Package, PackageError
from geotk.translate.decoding import Decoder
from geotk.translate.local import LocalTranslator
from geotk.translate.translator import EngineSettings, Untranslatable

_LENGTH_PENALTY = 0.2  # Argos Translate's own.


class Argos(LocalTranslator):
    name = "argos"

    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self._packages: dict[str, Package] = {}

    def prepare(self, lang: str, may_fetch: bool) -> str:
        host = self._settings.host
        package = argos_packages.installed(host, lang)
        if package is None:
            if not may_fetch or host.offline:
                raise Untranslatable(
                    f"no package for {lang} is installed (geotk models pull {lang})"
                )
            try:
                package = argos_packages.fetch(host, lang)
            except PackageError as error:
                raise Untranslatable(str(error)) from error
        self._packages[lang] = package
        model = (package.folder / "model" / "model.bin").stat()
        return f"{package.folder} {model.st_size} {model.st_mtime_ns} beam {self._settings.beam}"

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
            host, package.folder / "model", beam, _LENGTH_PENALTY, package.target_prefix
        )
