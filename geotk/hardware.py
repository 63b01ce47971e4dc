"""The processors that geotk may use."""

import os
from typing import Any

from geotk.errors import GeotkError, UsageError


def cores() -> int:
    """The processor cores this process may use."""
    if (threads := os.environ.get("GEOTK_THREADS", "")).isdecimal():
        return max(int(threads), 1)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def device() -> str:
    """Where the neural steps run: cpu, or cuda if GEOTK_DEVICE asks for it and there is one."""
    chosen = os.environ.get("GEOTK_DEVICE") or "cpu"
    if chosen not in ("cpu", "cuda"):
        raise UsageError(f"GEOTK_DEVICE must be cpu or cuda, not {chosen!r}")
    if chosen == "cuda":
        import ctranslate2

        if not ctranslate2.get_cuda_device_count():
            raise GeotkError(
                "--device cuda needs an NVIDIA GPU with a working CUDA driver, and there is none "
                "here (see nvidia-smi); use --device cpu"
            )
    return chosen


def runtime(device: str) -> dict[str, Any]:
    """CTranslate2's settings. A thread for each batch beats all on one, and never spins."""
    if device == "cuda":
        return {"device": device, "compute_type": "auto"}
    return {"compute_type": "int8", "inter_threads": cores(), "intra_threads": 1}
