"""Running chunks on a Dask cluster."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from geotk import __version__
from geotk.errors import GeotkError
from geotk.stream.ordering import Item, Value, in_order

try:
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker
except ImportError as error:
    raise GeotkError(
        "--scheduler needs Dask; in geotk's source folder, run `pip install '.[dask]'`"
    ) from error

log = logging.getLogger(__name__)

_CONNECT_S = 10
_PREFIX = "geotk-"
_FORWARDED = ("GEOTK_OFFLINE", "HF_HUB_OFFLINE", "GEOTK_DEVICE")
# Models are shared by a worker's threads, and are not made to be called from several at once.
_ONE_AT_A_TIME = threading.Lock()


class _Job(WorkerPlugin):  # type: ignore[misc]
    """One run's work. Dask gives it once to each worker, those that join later included."""

    def __init__(self, work: Callable[[Any], Any]) -> None:
        self.work = work
        self.version = __version__
        self.environment = {name: os.environ[name] for name in _FORWARDED if name in os.environ}


def on_cluster(
    work: Callable[[Item], Value], items: Iterator[Item], address: str
) -> Iterator[Value]:
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GeotkError(f"no Dask scheduler answers at {address}: {error}") from error
    name = _PREFIX + client.id
    with client:
        try:
            if not client.nthreads():
                log.warning("waiting for a worker to join %s", address)
                client.wait_for_workers(1)
            for abandoned in client.run_on_scheduler(_abandoned):
                _unregister(client, abandoned)
            client.register_plugin(_Job(work), name)
            submit = partial(client.submit, _run, name, pure=False)
            yield from in_order(submit, items, 2 * len(client.nthreads()) + 2)
        except KilledWorker as error:
            raise GeotkError("one batch killed several Dask workers; is memory short?") from error
        except CancelledError as error:
            raise GeotkError(f"the Dask scheduler at {address} was lost") from error
        finally:
            if client.status == "running":
                _unregister(client, name)


def _abandoned(dask_scheduler: Any) -> list[str]:
    """The jobs of commands that were killed, whose models would stay in every worker."""
    jobs = (name for name in dask_scheduler.worker_plugins if name.startswith(_PREFIX))
    return [name for name in jobs if name.removeprefix(_PREFIX) not in dask_scheduler.clients]


def _unregister(client: Any, name: str) -> None:
    with suppress(OSError, ValueError, KeyError):  # Another run may have been quicker.
        client.unregister_worker_plugin(name)


def _run(name: str, item: Any) -> Any:
    worker = get_worker()
    job = worker.plugins[name]
    if job.version != __version__:
        raise GeotkError(f"{worker.address} has geotk {__version__}, and this is {job.version}")
    with _ONE_AT_A_TIME:
        threads = os.environ.get("GEOTK_THREADS", str(worker.state.nthreads))
        with _environment({"GEOTK_THREADS": threads} | job.environment):
            return job.work(item)


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    """A worker outlives the run, and the next may have other settings."""
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)
