"""A Dask cluster as an executor."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from tempfile import TemporaryDirectory, gettempdir

from .errors import MweError

_PATIENCE = 30  # seconds, for the scheduler and then for its first worker


@contextmanager
def cluster(address: str) -> Iterator[tuple[Executor, int]]:
    """Connect to a scheduler, and give its executor and its number of threads."""
    try:
        import distributed
    except ImportError as error:
        raise MweError(
            '--scheduler needs an extra. Run: pip install "mwe-components[dask]"'
        ) from error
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
        try:
            yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
        except distributed.KilledWorker as error:
            raise MweError(
                "Several workers died on one task, most likely out of memory."
            ) from error
