"""Find multiword expressions in a dated corpus and trace their usages, with spaCy.

Every `spacy.blank()` on the machine imports this package, so its names load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.annotate import annotate, read
    from .api.concordance import concordance
    from .api.discover import discover
    from .api.discovery_result import Discovery
    from .api.evaluate_ranking import RankingEvaluation, evaluate_ranking
    from .api.evaluate_usages import UsageEvaluation, evaluate_usages
    from .api.report import Report, write_report
    from .api.run import run
    from .api.tag import tag
    from .api.trace import trace
    from .api.trace_result import Trace
    from .api.train import Training, train
    from .corpus.store.corpus import Corpus
    from .errors import MweError

__version__ = "0.2.0"
__all__ = [
    "Corpus",
    "Discovery",
    "MweError",
    "RankingEvaluation",
    "Report",
    "Trace",
    "Training",
    "UsageEvaluation",
    "annotate",
    "concordance",
    "discover",
    "evaluate_ranking",
    "evaluate_usages",
    "read",
    "run",
    "tag",
    "trace",
    "train",
    "write_report",
]

_HOMES = {
    "Corpus": "corpus.store.corpus",
    "Discovery": "api.discovery_result",
    "MweError": "errors",
    "RankingEvaluation": "api.evaluate_ranking",
    "Report": "api.report",
    "Trace": "api.trace_result",
    "Training": "api.train",
    "UsageEvaluation": "api.evaluate_usages",
    "annotate": "api.annotate",
    "concordance": "api.concordance",
    "discover": "api.discover",
    "evaluate_ranking": "api.evaluate_ranking",
    "evaluate_usages": "api.evaluate_usages",
    "read": "api.annotate",
    "run": "api.run",
    "tag": "api.tag",
    "trace": "api.trace",
    "train": "api.train",
    "write_report": "api.report",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
