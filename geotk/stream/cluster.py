"""Running chunks on a Dask cluster."""

import io
import logging
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from geotk import __version__
from geotk.errors import GeotkError
from geotk.models.host import Host
from geotk.stream.ordering import in_order
from geotk.stream.settings import Cluster

try:
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker
except ImportError as error:
    raise GeotkError(
        "--scheduler needs Dask; in geotk's source folder, run `pip install '.[dask]'`"
    ) from error

log = logging.getLogger(__name__)

_CONNECT_S = 10
_PREFIX = "geotk-"
# Models are shared by a worker's threads, and are not made to be called from several at once.
_ONE_AT_A_TIME = threading.Lock()


class _Job(WorkerPlugin):  # type: ignore[misc]
    """One run's work. Dask gives it once to each worker, those that join later included.

    Wherever the work holds this machine's Host, the worker puts its own.
    """

    def __init__(self, work: Callable[[Any], Any], cluster: Cluster) -> None:
        self.version = __version__
        self._worker_host = cluster.worker_host
        self._packed = io.BytesIO()
        packer = pickle.Pickler(self._packed)
        packer.persistent_id = lambda value: "host" if isinstance(value, Host) else None  # type: ignore[method-assign]
        packer.dump(work)

    @cached_property
    def work(self) -> Any:
        host = self._worker_host(get_worker().state.nthreads)
        unpacker = pickle.Unpickler(io.BytesIO(self._packed.getvalue()))
        unpacker.persistent_load = lambda _: host  # type: ignore[method-assign]
        return unpacker.load()


def on_cluster[Item, Value](
    work: Callable[[Item], Value], items: Iterator[Item], cluster: Cluster
) -> Iterator[Value]:
    address = cluster.address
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
            client.register_plugin(_Job(work, cluster), name)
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
        return job.work(item)
