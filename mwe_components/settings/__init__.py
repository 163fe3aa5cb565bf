"""Every setting and its default, defined once for Python, config files and the command line."""

from .base import Settings
from .config import GROUPS, gather
from .corpus import CorpusSettings, WorkerSettings
from .discovery import DiscoverySettings
from .trace import TraceSettings, window_size

__all__ = [
    "GROUPS",
    "CorpusSettings",
    "DiscoverySettings",
    "Settings",
    "TraceSettings",
    "WorkerSettings",
    "gather",
    "window_size",
]
