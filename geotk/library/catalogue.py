"""Everything that can be stored in GEOTK_HOME, by the names that `geotk models` uses."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from geotk.errors import GeotkError, UsageError
from geotk.models import store
from geotk.models.host import Host
from geotk.models.pretrained import CHECKPOINT_PREFIX, ENGLISH_NER, MULTILINGUAL, checkpoint
from geotk.records import Record
from geotk.storage import cache
from geotk.text.language_codes import TWO_LETTER_CODES
from geotk.text.varieties import tagged_variety
from geotk.translate import argos_packages, engines
from geotk.translate.translator import EngineSettings, Untranslatable

log = logging.getLogger(__name__)


def _language_model(host: Host) -> Path:
    from geotk.models.ngram_model import folder

    return folder(host)


def _gazetteer(host: Host) -> Path:
    from geotk.gazetteer.lookup import embedded_path

    return embedded_path(host)


def _tagger(host: Host) -> Path:
    from geotk.models.tagger_network import folder

    return folder(host)


BASIC: dict[str, tuple[Callable[[Host], Path], str]] = {
    store.LANGUAGE_ID: (_language_model, "language identification"),
    store.GAZETTEER: (_gazetteer, "place names and cities"),
    store.TAGGER: (_tagger, "finding places in any language"),
    ENGLISH_NER.name: (ENGLISH_NER.folder, "doubtful names in English"),
    MULTILINGUAL.name: (MULTILINGUAL.folder, "doubtful names in other languages, and alignment"),
}
_OTHERS = {
    argos_packages.PREFIX: "translation by the argos engine, and the bridge",
    store.HUB_PREFIX: "translation by the hub engine",
    CHECKPOINT_PREFIX: "alignment through the simalign package",
    cache.FOLDER: "cached translations and geocoder answers",
}


def _purposes(host: Host) -> dict[str, str]:
    found = {name: purpose for name, (_, purpose) in BASIC.items()}
    for prefix, purpose in _OTHERS.items():
        found |= {path.name: purpose for path in sorted(host.home.glob(f"{prefix}*"))}
    return found


def listing(host: Host) -> Iterator[Record]:
    for name, purpose in _purposes(host).items():
        folder = host.home / name
        size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        installed = folder.exists()
        yield {
            "name": name,
            "installed": installed,
            "size_mb": round(size / 1e6) if installed else None,
            "for": purpose,
        }


def stored(host: Host) -> list[str]:
    return [name for name in _purposes(host) if (host.home / name).exists()]


def routes(host: Host) -> Iterator[Record]:
    """English, each language that has or could have a translation model, and all the others."""
    from babel import Locale

    names = Locale("en").languages
    local = [engines.create(name, EngineSettings(host)) for name in engines.LOCAL]

    def row(lang: str, routes: list[str], ready: list[str], add: str | None = None) -> Record:
        language = names.get(lang, "every other language")
        return {"lang": lang, "language": language, "routes": routes, "engines": ready, "add": add}

    yield row("en", ["english"], [])
    for lang in sorted(TWO_LETTER_CODES - {"en"}):
        ready = []
        for engine in local:
            with suppress(Untranslatable):
                engine.prepare(lang, may_fetch=False)
                ready.append(engine.name)
        if "argos" in ready:
            yield row(lang, ["direct", "bridge"], ready)
        elif ready:
            yield row(lang, ["direct"], ready, f"--engine {ready[0]}")
        elif lang in argos_packages.LANGUAGES:
            yield row(lang, ["direct"], ready, f"geotk models pull {lang}")
    yield row("*", ["direct"], [])


def pull(host: Host, name: str) -> None:
    from geotk.translate import argos_index, hub

    if name in BASIC:
        BASIC[name][0](host)
    elif name.startswith(CHECKPOINT_PREFIX):
        checkpoint(host, name.removeprefix(CHECKPOINT_PREFIX).replace("--", "/"))
    elif "/" in name or name.startswith(store.HUB_PREFIX):
        hub.pull(
            host, name if "/" in name else name.removeprefix(store.HUB_PREFIX).replace("--", "/")
        )
    elif not (variety := tagged_variety(name.removeprefix(argos_packages.PREFIX))):
        raise UsageError(
            f"{name!r} is not a language, a Hugging Face name or one of {', '.join(BASIC)}"
        )
    elif not (
        (package := argos_packages.installed(host, variety)) and package.is_best_for(variety)
    ):
        argos_index.fetch(host, variety)
    log.info("%s is ready", name)


def install(host: Host, archive: Path) -> None:
    log.info("installed %s", argos_packages.install(host, archive).folder.name)


def remove(host: Host, name: str) -> None:
    from geotk.translate import hub

    spellings = (name, argos_packages.PREFIX + name, hub.stored_name(name))
    if not (found := next(filter(stored(host).__contains__, spellings), None)):
        raise GeotkError(f"{name} is not installed; `geotk models list` shows what is")
    folder = host.home / found
    # Moved aside first, so that no job finds half a model.
    with (
        store.locked(folder),
        tempfile.TemporaryDirectory(prefix=".removing.", dir=host.home) as scratch,
    ):
        folder.rename(Path(scratch, found))
    log.info("removed %s", found)
