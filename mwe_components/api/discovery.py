"""The discovery trainer."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from ..corpus.sources import Source
from ..discovery.candidates import check_order, rank
from ..discovery.examples import find_examples
from ..discovery.plan import Plan
from ..discovery.synonyms import load_thesaurus, thesaurus_for
from ..matching.pairs import known_patterns
from ..settings import CorpusSettings, DiscoverySettings, WorkerSettings, gather
from .corpus import opened, workers_for
from .output import provenance, staged
from .tables import write_table


@dataclass(frozen=True, eq=False)
class Discovery:
    """Ranked candidates, lines for the best of them, and a record of how they were made."""

    candidates: pd.DataFrame
    examples: pd.DataFrame
    record: dict[str, Any]

    def save(self, folder: str | PathLike[str]) -> None:
        """Write `candidates.csv`, `examples.csv` and `discover.json`."""
        with staged(Path(folder), "discover.json", self.record) as scratch:
            write_table(self.candidates, scratch / "candidates.csv")
            write_table(self.examples, scratch / "examples.csv")


def discover(source: Source, **options: Any) -> Discovery:
    """Count and rank the multiword expressions of files, a store or Docs.

    The options are those of `DiscoverySettings`, `CorpusSettings` and `WorkerSettings`.
    """
    options = gather(options, DiscoverySettings, CorpusSettings, WorkerSettings)
    settings, workers = DiscoverySettings.pick(options), workers_for(options)
    check_order(settings.rank_by)
    known, reading = known_patterns(settings.definitions), CorpusSettings.pick(options)
    thesaurus = load_thesaurus(settings.thesaurus, reading.encoding)
    with opened(source, options) as corpus:
        plan = Plan.for_corpus(corpus, known, settings)
        thesaurus = thesaurus or thesaurus_for(corpus, settings.thesaurus, workers)
        candidates, notes = rank(corpus, plan, thesaurus, settings, workers)
        record = provenance(corpus, reading, settings) | notes
        return Discovery(candidates, find_examples(corpus, plan, candidates, workers), record)
