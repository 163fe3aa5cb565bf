"""Every setting and its default, defined once for Python, config files and the command line."""

from .base import Settings
from .config import gather, side_files
from .corpus import CorpusSettings, WorkerSettings
from .diagnostics import DiagnosticsSettings
from .discovery import DiscoverySettings
from .groups import GroupSettings
from .jobs import shows_settings
from .lexicon import LexiconSettings
from .trace import TraceSettings, window_size

__all__ = [
    "CorpusSettings",
    "DiagnosticsSettings",
    "DiscoverySettings",
    "GroupSettings",
    "LexiconSettings",
    "Settings",
    "TraceSettings",
    "WorkerSettings",
    "gather",
    "shows_settings",
    "side_files",
    "window_size",
]
