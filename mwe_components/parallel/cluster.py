"""A Dask cluster as an executor."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from importlib import import_module
from tempfile import TemporaryDirectory, gettempdir
from typing import Any
from uuid import uuid4

from ..errors import MweError, missing_extra

_PATIENCE = 30  # seconds, for the scheduler and then for its first worker


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Connect to a scheduler, and give its executor and its number of threads."""
    try:
        import distributed
    except ImportError as error:
        raise missing_extra("--scheduler", "dask") from error
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise MweError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, _PATIENCE)
        except TimeoutError as error:
            raise MweError(f"The scheduler at {address} has no workers.") from error
        with TemporaryDirectory(prefix="mwe-") as probe:
            if False in client.run(os.path.isdir, probe, on_error="ignore").values():
                raise MweError(
                    f"A worker cannot see {gettempdir()}. Set TMPDIR to a folder that all share."
                )
        _check_releases(client)
        executor = _Tasks(client)
        try:
            yield executor, max(sum(client.nthreads().values()), 1)
        except distributed.KilledWorker as error:
            raise MweError(
                "Several workers died on one task, most likely out of memory."
            ) from error
        except CancelledError as error:
            raise MweError(f"Lost the Dask scheduler at {address}.") from error
        finally:
            executor.shutdown()


class _Tasks(Executor):
    """Dask's executor, which can wait for cancelled tasks. Those that have started run on."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._prefix = f"mwe-{uuid4().hex}"
        self._executor = client.get_executor()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._executor.submit(function, *args, key=f"{self._prefix}-{uuid4().hex}", **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        prefix = self._prefix

        def busy(dask_worker: Any) -> bool:
            return any(str(key).startswith(prefix) for key in dask_worker.active_keys)

        with suppress(OSError):  # without a scheduler there is no way to ask
            while (
                wait
                and self._client.status == "running"
                and True in self._client.run(busy, on_error="ignore").values()
            ):
                time.sleep(0.1)


def _check_releases(client: Any) -> None:
    """Tasks name our functions and do not carry them, and Dask compares only its own packages."""

    def release() -> str | None:  # nested, so that it reaches a worker without the package
        try:
            return import_module("mwe_components").__version__
        except ImportError:
            return None

    for worker, theirs in client.run(release, on_error="ignore").items():
        if theirs != release():
            raise MweError(
                f"Install mwe-components {release()} on the worker {worker}, "
                f"which has {theirs or 'none'}."
            )
