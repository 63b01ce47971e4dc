"""Marian and T5 models from Hugging Face or a folder, converted once to CTranslate2 int8."""

import hashlib
import logging
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from geotk.errors import FetchError, GeotkError
from geotk.models import store
from geotk.models.host import Host
from geotk.models.pretrained import folder_name
from geotk.text.language_codes import language_code
from geotk.translate.decoding import POSITIONS, Decoder, describe
from geotk.translate.local import LocalTranslator
from geotk.translate.translator import EngineSettings, Untranslatable

log = logging.getLogger(__name__)

FALLBACK_MODEL = "google/flan-t5-base"
# The languages in which FALLBACK_MODEL was measured to translate; see docs/benchmarks.md.
FALLBACK_LANGUAGES = frozenset({"de", "es", "fr", "pt"})
_COMPUTE_TYPE = "int8_float32"  # On a GPU, plain int8 has float16 beside it, and T5 overflows that.
_PIECES = {"marian": "source.spm", "t5": "spiece.model"}


class Hub(LocalTranslator):
    name = "hub"

    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self._folders: dict[str, Path] = {}

    def has_model(self, lang: str) -> bool:
        return bool(_stored(self._settings.host, self._models(lang)))

    def _models(self, variety: str) -> list[str]:
        chosen, lang = self._settings.hub_model, language_code(variety)
        fallback = [FALLBACK_MODEL] if lang in FALLBACK_LANGUAGES else []
        return [chosen] if chosen else [f"Helsinki-NLP/opus-mt-{lang}-en", *fallback]

    def prepare(self, lang: str, may_fetch: bool) -> str:
        host, models = self._settings.host, self._models(lang)
        stored = _stored(host, models)
        faults = []
        for model in stored or models:
            if not (stored or Path(model).is_dir()) and (host.offline or not may_fetch):
                faults.append(f"{model} is not installed (geotk models pull {model})")
                continue
            try:
                folder = self._folders[lang] = pull(host, model)
                with store.loading(folder):
                    return describe(folder / "model", _COMPUTE_TYPE, self._settings.beam)
            except store.NotOffered as error:
                faults.append(str(error))
            except FetchError as error:  # A passing fault is no reason to settle for a worse model.
                raise Untranslatable(str(error)) from error
        raise Untranslatable(faults[-1])

    def translate_sentences(self, sentences: list[str], lang: str) -> list[str]:
        family, source, decoder = _load(
            self._settings.host, self._folders[lang], self._settings.beam
        )
        task = []
        if family == "t5":
            from babel import Locale

            language = Locale("en").languages.get(language_code(lang), lang)
            task = source.encode(f"translate {language} to English:", out_type=str)
        outputs = decoder.decode(source.encode(sentences, out_type=str), task, ["</s>"])
        return ["".join(output).replace("▁", " ").replace("<unk>", "") for output in outputs]


def _stored(host: Host, models: list[str]) -> list[str]:
    return [model for model in models if (host.home / stored_name(model)).exists()]


def stored_name(model: str) -> str:
    """A folder's conversion is named after its contents, so a retrained model is converted anew."""
    if not (folder := Path(model)).is_dir():
        return store.HUB_PREFIX + folder_name(model)
    files = [
        (path.name, path.stat().st_size, path.stat().st_mtime_ns)
        for path in sorted(folder.iterdir())
    ]
    digest = hashlib.sha256(ascii(files).encode()).hexdigest()
    return f"{store.HUB_PREFIX}{folder.resolve().name}-{digest[:8]}"


def pull(host: Host, model: str) -> Path:
    def build(target: Path) -> None:
        from geotk.models.hub import downloaded

        if Path(model).is_dir():
            _convert(Path(model), target)
            return
        store.require_online(host, model)
        with downloaded(model, target) as source:
            _convert(source, target)

    return store.ensure(host, stored_name(model), build)


def _convert(source: Path, target: Path) -> None:
    from geotk.models.convert.translation import convert_translator

    log.info("converting the model to int8 (once)")
    try:
        config = convert_translator(source, target / "model")
        family = config["model_type"]
        shutil.copyfile(source / _PIECES[family], target / "source.spm")
    except KeyError as error:
        raise GeotkError(f"could not convert the translation model: {error} is missing") from error
    except Exception as error:  # A damaged file raises errors of every class.
        raise GeotkError(f"could not convert the translation model: {error}") from error
    (target / "family").write_text(family)
    if positions := config.get("max_position_embeddings"):
        (target / "positions").write_text(str(positions))


@cache
def _load(host: Host, folder: Path, beam: int) -> tuple[str, Any, Decoder]:
    from sentencepiece import SentencePieceProcessor

    with store.loading(folder):
        pieces = SentencePieceProcessor(model_file=str(folder / "source.spm"))
        stated = folder / "positions"
        positions = int(stated.read_text()) if stated.exists() else POSITIONS
        decoder = Decoder(host, folder / "model", _COMPUTE_TYPE, beam=beam, positions=positions)
        return (folder / "family").read_text(), pieces, decoder
