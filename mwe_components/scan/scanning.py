"""A scan, from the corpus to the expressions that are worth fitting."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ..corpus.dates.periods import Periods
from ..corpus.store.corpus import Corpus
from ..corpus.tokenize.annotator import target_tokenizers
from ..discovery.lexicon import Lexicon
from ..errors import NothingToTrace
from ..matching.notation import plain_name
from ..matching.targets import TargetFinder
from ..parallel.workers import Workers
from ..usage.context.models import Method
from ..usage.expression import FittedExpression
from ..usage.fit.sample import Sampler
from .pool import FEWEST_DOCUMENTS, FEWEST_OCCURRENCES, lexical_units
from .screen import SAMPLE_SIZE, WINDOW, screen

_FITTED_LINES = 240  # of each expression, at most
_FURTHER_LINES = 10_000  # in all. With more, only the fitted lines are labelled


@dataclass(frozen=True, eq=False)
class Scan:
    """The promising `units`, how many were `screened`, and how many of those are `listed`."""

    units: pd.DataFrame
    screened: int
    listed: int

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        lexicon: Lexicon | None,
        method: Method,
        wanted: Collection[str],
        workers: Workers,
    ) -> "Scan":
        """Choose the lexical units, draw a few lines of each, and screen them.

        Those that are `wanted`, since a user labelled examples of them, always pass.
        """
        units = lexical_units(corpus, lexicon, workers)
        corpus.free_memory(workers)
        finder = TargetFinder.of_ngrams(units.index.tolist())
        if others := lexicon.besides(units.index) if lexicon else []:
            tokenizers = target_tokenizers(corpus.lang)
            finder = TargetFinder.compile([*units.index, *others], tokenizers)
            units = units.reindex(finder.targets).fillna({"listed": True, "set_off": False})
        reading = Method(
            replace(method.model, sample_size=SAMPLE_SIZE),
            replace(method.settings, window=WINDOW, max_per_year=None),
        )
        sampler = Sampler(finder, reading, Periods.covering(corpus.words_by_date), {})
        sample = sampler.draw(corpus, workers)
        documents = sample.totals["documents"].groupby("expression").sum()
        units = units[units.index.isin(documents.index[documents >= FEWEST_DOCUMENTS])].copy()
        for name in units.index[units["form"].isna()]:
            contexts = sample.contexts[(sample.rows["expression"] == name).to_numpy().nonzero()[0]]
            units.loc[name, ["form", "entry"]] = contexts.commonest_spelling(), name
        chosen = screen(sample, units, method, method.settings.top, workers)
        chosen = chosen.union(units.index[units.index.map(plain_name).isin(wanted)], sort=False)
        if chosen.empty:
            raise NothingToTrace(
                f"A scan needs lexical units that occur {FEWEST_OCCURRENCES} times, in "
                f"{FEWEST_DOCUMENTS} dated documents, and this corpus has none. Name expressions "
                "with --target or --targets, or divide long documents into chapters."
            )
        return cls(units.loc[chosen], len(units), int(units["listed"].sum()))

    @property
    def record(self) -> dict[str, int]:
        """Count the units, for the run's record."""
        return {"screened": self.screened, "listed": self.listed, "fitted": len(self.units)}


def for_scan(method: Method) -> Method:
    """Fit fewer lines than for a named expression, and skip accidental ones unless told not to."""
    skips = method.settings.skip_accidental is not False
    model = replace(method.model, sample_size=_FITTED_LINES)
    return Method(model, replace(method.settings, skip_accidental=skips))


def labels_only_fitted(flagged: Sequence[FittedExpression]) -> bool:
    """Tell whether labelling every occurrence would take too long."""
    further = (
        each.by_period.totals["count"].sum() - each.lines["weight"].sum() for each in flagged
    )
    return bool(sum(further) > _FURTHER_LINES)
