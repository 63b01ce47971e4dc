"""What a command's answers depend on beside its input and settings, which --resume must check."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from geotk.models.host import Host
from geotk.stream.settings import Grounds

_WITHOUT_GAZETTEER = ("split-lang", "holdout", "translate", "align")
_MAY_NAME_A_FOLDER = ("recognizer", "hub_model", "encoder")


def grounds(command: str, arguments: Mapping[str, Any], host: Host) -> Grounds:
    named = [value for name, value in arguments.items() if name != "files"]
    values = [item for value in named for item in (value if isinstance(value, list) else [value])]
    models = filter(None, map(arguments.get, _MAY_NAME_A_FOLDER))
    return Grounds(
        files=(
            *(value for value in values if isinstance(value, Path)),
            *(Path(name.removeprefix("spacy:")) for name in models),
        ),
        gazetteer=str if command in _WITHOUT_GAZETTEER else partial(_gazetteer, host),
        translators=partial(_translators, host) if "engine" in arguments else str,
    )


def _gazetteer(host: Host) -> str:
    from geotk.gazetteer.lookup import fingerprint

    return fingerprint(host)


def _translators(host: Host) -> object:
    from geotk.stream.checkpoint import file_states

    stock = host.argos_packages.glob("*/metadata.json") if host.argos_packages else ()
    return file_states(sorted([*host.home.glob("argos-*/metadata.json"), *stock]))
