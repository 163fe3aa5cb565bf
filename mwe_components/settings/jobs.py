"""Which settings each job takes, and showing them in its signature and its help."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import Field, fields
from os import PathLike
from typing import Any, TypeVar

from .base import Settings, accepted_type
from .corpus import CorpusSettings, WorkerSettings
from .diagnostics import DiagnosticsSettings
from .discovery import DiscoverySettings, RankingEvaluationSettings
from .groups import GroupSettings
from .lexicon import LexiconSettings
from .trace import TraceSettings, TrainSettings

Job = TypeVar("Job", bound=Callable[..., Any])

_READING = (CorpusSettings, WorkerSettings)
_TRAINING = (GroupSettings, LexiconSettings, DiagnosticsSettings, *_READING)
JOBS: dict[str, tuple[type[Settings], ...]] = {
    "read": (CorpusSettings,),
    "annotate": _READING,
    "concordance": _READING,
    "tag": _READING,
    "discover": (DiscoverySettings, *_TRAINING),
    "trace": (TraceSettings, *_TRAINING),
    "run": (TraceSettings, DiscoverySettings, *_TRAINING),
    "train": (TrainSettings, *_READING),
    "evaluate_ranking": (RankingEvaluationSettings,),
}
CONFIG_HELP = "A config file with settings under [mwe]."


def settings_of(job: str) -> list[Field[Any]]:
    """List a job's settings."""
    return [declared for group in JOBS[job] for declared in fields(group)]


def shows_settings(job: Job) -> Job:
    """Spell out a job's `**options` for `help()` and notebooks. Editors read `keywords.py`."""
    rows = [
        (each.name, each.default, accepted_type(each), each.metadata["help"])
        for each in settings_of(job.__name__)
    ]
    rows.append(("config", None, str | PathLike[str] | None, CONFIG_HELP))
    signature = inspect.signature(job)
    *parameters, _ = signature.parameters.values()
    lines = [inspect.getdoc(job) or "", "", "Keyword Args:"]
    for name, default, kind, text in rows:
        keyword = inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
        parameters.append(keyword.replace(annotation=kind))
        lines += textwrap.wrap(f"    {name}: {text}", 92, subsequent_indent=" " * 8)
    job.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    job.__doc__ = "\n".join(lines)
    return job
