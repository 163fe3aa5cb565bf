"""Scoring the candidates' measures against a list of true expressions."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd

from .. import __version__
from ..discovery.candidates import DESCRIPTIONS, DIAGNOSTICS
from ..errors import MweError
from ..evaluation.gold_lists import comparable, read_gold
from ..evaluation.ranking import Ranking
from ..output.csv_files import read_csv, write_csv
from ..output.records import staged
from ..settings import gather, shows_settings
from ..settings.discovery import RankingEvaluationSettings
from ..settings.keywords import EvaluateRankingOptions
from .discovery_result import Discovery

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CURVE_POINTS = 200
_SHORTEST_CURVE = 20  # the precision of fewer is noise


@dataclass(frozen=True, eq=False)
class RankingEvaluation:
    """A row of `scores` for each pattern and measure, and their precision `curves`."""

    scores: pd.DataFrame
    curves: pd.DataFrame
    record: dict[str, Any]

    def plot(self) -> "Figure":
        """Draw the precision curves."""
        from ..report.precision import precision_figure  # Matplotlib is slow to import

        return precision_figure(self.curves)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write `ranking-scores.csv`, and `ranking-curves` as CSV, SVG and PNG."""
        from ..report.style import save_figure

        with staged(Path(folder), "evaluate-ranking.json", self.record) as scratch:
            write_csv(self.scores, scratch / "ranking-scores.csv")
            write_csv(self.curves, scratch / "ranking-curves.csv")
            save_figure(self.plot(), scratch / "ranking-curves")


@shows_settings
def evaluate_ranking(
    results: Discovery | pd.DataFrame | str | PathLike[str],
    gold: str | PathLike[str] | Iterable[str],
    **keywords: Unpack[EvaluateRankingOptions],
) -> RankingEvaluation:
    """Compare every measure of a discovery with a list of true expressions.

    Args:
        results: A discovery, its folder, or its table of candidates.
        gold: A file of true expressions, or the expressions. Any other candidate counts as false.

    Returns:
        Precision and average precision for each pattern and measure, with their curves.

    Example:
        discovery = mwe.discover("corpus/sotu.jsonl")
        scores = mwe.evaluate_ranking(discovery, ["in place", "health care"]).scores
    """
    settings = RankingEvaluationSettings.pick(gather(keywords, "evaluate_ranking"))
    if isinstance(gold, str | PathLike):
        name, listed = str(gold), set(comparable(read_gold(Path(gold), settings.encoding)))
    else:
        name, listed = "The gold list", set(comparable(gold))
    table = _candidates(results, settings)
    true = np.array([text in listed for text in comparable(table["expression"].tolist())], bool)
    if not true.any():
        raise MweError(
            f"{name}: none of its {len(listed):,} expressions is a candidate. Typed pairs are "
            "lemmas with the verb first, such as 'take step'."
        )
    scores, curves = [], []
    for pattern, rows in table.groupby("pattern"):
        for measure, ranking in _rankings(rows, true[rows.index], settings.seed):
            names = {"pattern": pattern, "measure": measure}
            scored = {"candidates": len(rows), "scored": rows[measure].count()}
            scores.append(names | scored | _scores(ranking, settings))
            first = _SHORTEST_CURVE if len(rows) > 2 * _SHORTEST_CURVE else 1
            n = np.unique(np.geomspace(first, len(rows), _CURVE_POINTS).round().astype(int))
            curves.append(pd.DataFrame({**names, "n": n, "precision": ranking.precision(n)}))
    if not scores:
        raise MweError("The candidates have no column of numbers to evaluate.")
    record = {
        "versions": {"mwe_components": __version__},
        "gold": {"name": name, "expressions": len(listed), "candidates": int(true.sum())},
        "made_from": ["candidates.csv"],
        "without_gold": sorted({*table["pattern"]} - {*table["pattern"][true]}),
        "settings": asdict(settings),
    }
    return RankingEvaluation(pd.DataFrame(scores), pd.concat(curves, ignore_index=True), record)


def _candidates(
    results: Discovery | pd.DataFrame | str | PathLike[str], settings: RankingEvaluationSettings
) -> pd.DataFrame:
    """Select the candidates, in an order that does not depend on how they were ranked."""
    if isinstance(results, str | PathLike):
        path = Path(results)
        results = read_csv(path if path.is_file() else path / "candidates.csv")
    table = results.candidates if isinstance(results, Discovery) else results
    for column in ["expression", "pattern", *["length"] * bool(settings.length)]:
        if column not in table:
            raise MweError(f"The candidates have no column {column!r}.")
    for absent in sorted({*settings.patterns} - {*table["pattern"].unique()}):
        raise MweError(f"No candidate has the pattern {absent!r}.")
    if settings.patterns:
        table = table[table["pattern"].isin(settings.patterns)]
    if settings.length:
        table = table[table["length"] == settings.length]
    if table.empty:
        raise MweError("There are no such candidates to evaluate.")
    return table.sort_values("expression", ignore_index=True)


def _rankings(rows: pd.DataFrame, true: Any, seed: int) -> Iterator[tuple[str, Ranking]]:
    """Rank by each column of numbers that has values, a user's own included.

    The least compositional come first.
    """
    for measure, values in rows.select_dtypes("number").items():
        if true.any() and values.count() and measure not in ("rank", "length", *DESCRIPTIONS):
            sign = DIAGNOSTICS.get(measure, 1)
            yield measure, Ranking.of(sign * values.to_numpy(float), true, seed)


def _scores(ranking: Ranking, settings: RankingEvaluationSettings) -> dict[str, Any]:
    n = min(settings.n_best, ranking.size)
    samples = ranking.resampled(n, settings.resamples, settings.seed)
    values = zip(ranking.scores(n), *np.quantile(samples, [0.025, 0.975], axis=0), strict=True)
    row = {"gold": len(ranking.places), "n": n}
    for name, (value, low, high) in zip(["precision", "average_precision"], values, strict=True):
        row |= {name: value, f"{name}_low": low, f"{name}_high": high}
    return row
