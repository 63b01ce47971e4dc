"""The environment variables that describe a machine, read here and passed down as a Host."""

import os
from pathlib import Path
from typing import cast, get_args

from platformdirs import user_cache_path, user_data_path

from geotk.errors import UsageError
from geotk.models.host import Account, Device, Host

_TRANSLATORS = ("google", "microsoft", "libretranslate")


def this_host(
    offline: bool | None = None, device: str | None = None, cores: int | None = None
) -> Host:
    """`offline` and `device` go before their variables; GEOTK_THREADS goes before `cores`."""
    if offline is None:
        offline = _variable("GEOTK_OFFLINE").lower() in ("1", "true", "yes", "on")
    device = device or _variable("GEOTK_DEVICE") or "cpu"
    if device not in get_args(Device.__value__):
        raise UsageError(f"GEOTK_DEVICE must be cpu or cuda, not {device!r}")
    if (threads := _variable("GEOTK_THREADS")).isdecimal():
        cores = max(int(threads), 1)
    home = _folder("GEOTK_HOME")
    return Host(
        home=home or user_cache_path("geotk"),
        data=None if home else user_data_path("geotk"),
        offline=offline,
        device=cast("Device", device),
        threads=cores or os.process_cpu_count() or 1,
        argos_packages=_folder("ARGOS_PACKAGES_DIR") or _data_home() / "argos-translate/packages",
        accounts=_accounts(),
    )


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _folder(variable: str) -> Path | None:
    return Path(name).expanduser() if (name := os.environ.get(variable)) else None


def _data_home() -> Path:
    # Path.expanduser raises for a user who has no home folder, as in some containers.
    return _folder("XDG_DATA_HOME") or Path(os.path.expanduser("~/.local/share"))  # noqa: PTH111


def _accounts() -> dict[str, Account]:
    accounts = {
        "argos": Account(url=_variable("ARGOS_PACKAGE_INDEX")),
        "geonames": Account(_variable("GEOTK_GEONAMES_URL"), _variable("GEOTK_GEONAMES_USERNAME")),
    }
    for name in _TRANSLATORS:
        parts = (_variable(f"GEOTK_{name.upper()}_{part}") for part in ("URL", "KEY", "REGION"))
        accounts[name] = Account(*parts)
    return accounts
