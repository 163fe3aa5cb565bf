"""Mapping pure functions over shards, in processes or on a cluster."""

import pickle
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sized
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any, TypeVar

import cloudpickle
from tqdm import tqdm

from ..errors import MweError
from ..settings import WorkerSettings
from . import processes
from .cluster import cluster

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_THREADS = 4


@dataclass(frozen=True)
class Workers:
    """Where shard work runs: on a Dask scheduler, or else in processes, by default one per core.

    A cluster repeats the tasks of a worker that it loses, so every task must be safe to repeat.
    """

    jobs: int | None = None
    scheduler: str | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Workers":
        """Return the workers that a job's options ask for."""
        settings = WorkerSettings.pick(options)
        return cls(settings.jobs, settings.scheduler)

    def map(
        self, function: Callable[[Item], Result], items: Iterable[Item], label: str | None = None
    ) -> Iterator[Result]:
        """Yield `function(item)` in order, reading only a few items ahead.

        A label shows a progress bar, if standard error is a terminal.
        """
        total = len(items) if isinstance(items, Sized) else None
        quiet = label is None or not sys.stderr.isatty()
        yield from tqdm(self._map(function, iter(items)), label, total, False, disable=quiet)

    def release(self) -> None:
        """Free memory here, and stop the local processes. The next `map` starts new ones."""
        processes.trim()
        if self.scheduler is None and self.jobs != 1:
            processes.stop(processes.count(self.jobs))

    def _map(self, function: Callable[[Item], Result], items: Iterator[Item]) -> Iterator[Result]:
        if self.scheduler is not None:
            with cluster(self.scheduler) as (executor, threads):
                yield from _in_order(_sent(executor, function, items), 2 * threads)
            return
        jobs = processes.count(self.jobs)
        first = list(islice(items, 2))
        if jobs == 1 or len(first) < 2:
            yield from map(function, chain(first, items))
            return
        try:
            with TemporaryDirectory(prefix="mwe-") as folder:
                tasks = map(partial(_saved, folder), chain(first, items))
                calls = _sent(processes.pool(jobs), partial(_on_files, function), tasks)
                with closing(_in_order(calls, 2 * jobs)) as paths:
                    yield from map(_fetched, paths)
        except BrokenExecutor as error:
            raise MweError(
                "A worker process died, most likely out of memory. Try fewer processes with -j."
            ) from error


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Map array code, which releases the interpreter's lock, over data that this process holds."""
    threads = min(processes.count(None), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as executor:
        yield from _in_order((executor.submit(function, item) for item in items), threads)


def _sent(
    executor: Executor, function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Future[Result]]:
    # Send bytes, so that the function is pickled once and unpickled once in each worker, and
    # Dask cannot take an item's lists and dataclasses apart.
    pickled = cloudpickle.dumps(function)
    return (executor.submit(_call, pickled, pickle.dumps(item, 5)) for item in items)


def _in_order(futures: Iterable[Future[Result]], ahead: int) -> Generator[Result, None, None]:
    pending: deque[Future[Result]] = deque()
    try:
        for future in futures:
            pending.append(future)
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        # Tasks write to folders that the caller is about to remove, so let them finish.
        for future in pending:
            if not future.cancel():
                future.exception()


def _on_files(function: Callable[[Item], Any], task: Path) -> Path:
    """Read an item from a file, and write its result to another.

    A pipe is slower, and a pool waits for ever if a worker dies halfway through a long reply.
    """
    return _saved(task.parent, function(_fetched(task)))


def _saved(folder: str | Path, value: object) -> Path:
    with NamedTemporaryFile(dir=folder, delete=False) as file:
        cloudpickle.dump(value, file, 5)
    return Path(file.name)


def _fetched(path: Path) -> Any:
    with path.open("rb") as file:
        result = pickle.load(file)
    path.unlink()
    return result


def _call(function: bytes, item: bytes) -> Any:
    return _unpickled(function)(pickle.loads(item))


_unpickled = lru_cache(1)(pickle.loads)
