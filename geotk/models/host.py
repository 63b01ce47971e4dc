"""The machine that work runs on: its folders, its processors and what it may reach."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from geotk.errors import GeotkError

type Device = Literal["cpu", "cuda"]


@dataclass(frozen=True)
class Account:
    """How this machine reaches an outside service."""

    url: str = ""
    key: str = field(default="", repr=False)
    region: str = ""


@dataclass(frozen=True)
class Host:
    home: Path  # Models and caches: all that can be fetched or built again.
    offline: bool = False
    device: Device = "cpu"
    threads: int = 1
    argos_packages: Path | None = None  # Where Argos Translate itself installs.
    accounts: Mapping[str, Account] = field(default_factory=dict, hash=False)
    data: Path | None = None  # What cannot be had again, if `home` is a cache that gets cleaned.

    def account(self, service: str) -> Account:
        return self.accounts.get(service, Account())

    def require_device(self) -> None:
        if self.device == "cuda":
            import ctranslate2

            if not ctranslate2.get_cuda_device_count():
                raise GeotkError(
                    "--device cuda needs an NVIDIA GPU with a working CUDA driver, and there is "
                    "none here (see nvidia-smi); use --device cpu"
                )

    def runtime(self) -> dict[str, Any]:
        """CTranslate2's settings. A thread for each batch beats all on one, and never spins."""
        self.require_device()
        if self.device == "cuda":
            return {"device": self.device, "compute_type": "auto"}
        return {"compute_type": "int8", "inter_threads": self.threads, "intra_threads": 1}
