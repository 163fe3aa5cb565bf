"""The pool of local worker processes."""

import ctypes
import gc
import multiprocessing
import os
import platform
import signal
import threading
import time
from concurrent.futures import Executor, ProcessPoolExecutor

import loky
import pyarrow as pa
from threadpoolctl import threadpool_limits

# The processes are the parallelism: threads inside them would only compete.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# loky would take a worker's caches for a leak, and restart it.
_NO_LEAK_CHECK = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}
_HAS_GLIBC = platform.libc_ver()[0] == "glibc"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

_forked: dict[int, Executor] = {}


def count(jobs: int | None) -> int:
    """Return the number of processes: by default one per core."""
    return jobs or loky.cpu_count()


def pool(jobs: int) -> Executor:
    """Return the running pool, or start one."""
    # loky's processes need no `if __name__ == "__main__"` in the user's script.
    return _forked.get(jobs) or loky.get_reusable_executor(
        jobs,
        timeout=60,
        initializer=_settle,
        initargs=(os.getpid(),),
        env=_ONE_THREAD | _NO_LEAK_CHECK,
    )


def stop(jobs: int) -> None:
    """End the pool's processes."""
    pool(jobs).shutdown()
    _forked.clear()


def fork(jobs: int) -> None:
    """On Linux, start the pool as copies of this process, which spares them their imports.

    That is safe only in a process that has done nothing but import.
    """
    if _HAS_GLIBC and jobs > 1:
        context = multiprocessing.get_context("fork")
        _forked[jobs] = ProcessPoolExecutor(jobs, context, _settle_copy, (os.getpid(),))
        _forked[jobs].submit(int)  # the first task starts them all


def tune(largest_kept: int = 1 << 28) -> None:
    """Tune a process that does only our work. Freed arrays of up to this size are reused."""
    gc.freeze()
    gc.set_threshold(100_000)  # a batch holds that many tuples, and no cycles
    if _HAS_GLIBC:
        pa.set_memory_pool(pa.system_memory_pool())  # so that NumPy reuses what Arrow frees
        # glibc would return each shard's arrays to the system, and fault them in again.
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 1 << 28)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, largest_kept)


def trim() -> None:
    """Return the memory that this process has freed to the system."""
    pa.default_memory_pool().release_unused()
    if _HAS_GLIBC:
        ctypes.CDLL(None).malloc_trim(0)


def _settle(parent: int) -> None:
    """Make a process a worker, which ends when its parent is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
    tune()


def _settle_copy(parent: int) -> None:
    """Make a forked process a worker, without the command's signal handlers and threads."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    os.environ.update(_ONE_THREAD)
    threadpool_limits(1)
    _settle(parent)
