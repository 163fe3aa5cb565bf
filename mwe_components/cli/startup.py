"""Starting a job quickly, in a process that the command has to itself."""

import gc
import sys
from collections.abc import Mapping
from typing import Any

import mwe_components as mwe

from ..settings import WorkerSettings, gather

_LARGEST_KEPT = 1 << 25  # bytes. Whole columns of candidates would fragment the heap.


def start(job: str, options: Mapping[str, Any]) -> None:
    """Import a job, and fork its workers."""
    if "spacy" in sys.modules:  # the process belongs to another program
        return
    gc.disable()  # imports leave no garbage, and looking for it takes a tenth of their time
    getattr(mwe, job)
    from ..parallel import processes

    processes.tune(_LARGEST_KEPT)
    gc.enable()
    given = {name: options[name] for name in ("jobs", "scheduler", "config") if name in options}
    settings = WorkerSettings.pick(gather(given, job))
    if settings.scheduler is None:
        processes.fork(processes.count(settings.jobs))
