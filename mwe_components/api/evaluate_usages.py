"""Scoring traced usages against labelled occurrences."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .. import __version__
from ..corpus.dates.periods import Periods
from ..errors import MweError
from ..evaluation.usages import agreement
from ..matching.notation import plain_name
from ..output.csv_files import write_csv
from ..output.records import staged
from ..usage.examples.reading import read_labels
from .trace_result import Trace

if TYPE_CHECKING:
    from matplotlib.figure import Figure

logger = logging.getLogger(__name__)

LEFT_OUT = ("other",)


@dataclass(frozen=True, eq=False)
class UsageEvaluation:
    """A row of `scores` for each expression, and its labelled and inferred `shares` by period."""

    scores: pd.DataFrame
    shares: pd.DataFrame
    record: dict[str, Any]

    def plot(self) -> "Figure":
        """Draw labelled beside inferred shares, as in Figure 1 of Emms and Jayapal."""
        from ..report.agreement import agreement_figure  # Matplotlib is slow to import

        return agreement_figure(self.shares, self.scores)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write `usage-scores.csv`, and `usage-shares` as CSV, SVG and PNG."""
        from ..report.style import save_figure

        with staged(Path(folder), "evaluate-usages.json", self.record) as scratch:
            write_csv(self.scores, scratch / "usage-scores.csv")
            write_csv(self.shares, scratch / "usage-shares.csv")
            save_figure(self.plot(), scratch / "usage-shares")


def evaluate_usages(
    results: Trace | str | PathLike[str],
    gold: str | PathLike[str],
    *,
    leave_out: Collection[str] = LEFT_OUT,
) -> UsageEvaluation:
    """Compare traced usages with labelled occurrences.

    Args:
        results: A trace, or its folder.
        gold: A table of `expression`, `id`, `start` and `label`.
        leave_out: Labels to ignore.

    Returns:
        Accuracy, ARI and Brier's score for each expression, and its shares over time.

    Example:
        scores = mwe.evaluate_usages("results", "corpus/labels.tsv").scores
    """
    trace = results if isinstance(results, Trace) else Trace.load(results)
    labels = read_labels(Path(gold))[["expression", "id", "start", "usage"]]
    labels = labels.rename(columns={"usage": "label"})
    labels = labels[~labels["label"].map(plain_name).isin(list(map(plain_name, leave_out)))]
    if labels.empty:
        raise MweError(f"{gold}: every label is one that is left out ({', '.join(leave_out)}).")
    found = trace.occurrences.assign(key=trace.occurrences["expression"].map(plain_name))
    joined = labels.rename(columns={"expression": "key"}).merge(found, on=["key", "id", "start"])
    if joined.empty:
        raise MweError(f"{gold}: no label has the expression, id and start of a traced occurrence.")
    if len(joined) < len(labels):
        logger.warning(
            f"{len(labels) - len(joined):,} of {len(labels):,} labels match no occurrence."
        )

    periods, scores, shares = Periods(**trace.record["periods"]), [], []
    for expression, rows in joined.groupby("expression"):
        usages = pd.Index(trace.usages["usage"][trace.usages["expression"] == expression])
        codes, names = pd.factorize(rows["label"], sort=True)
        # The tables keep each occurrence's best usage. The others share what that leaves.
        best, probability = usages.get_indexer(rows["usage"]), rows[["probability"]].to_numpy()
        rest = (1 - probability) / max(len(usages) - 1, 1)
        score = agreement(codes, np.where(np.eye(len(usages))[best], probability, rest))
        scores.append((expression, len(rows), score.accuracy, score.ari, score.brier))

        period = np.array(periods.names)[periods.of(rows["date"].tolist())]
        counts = pd.crosstab(period, rows["label"].to_numpy()).rename_axis(
            index="period", columns="label"
        )
        labelled = counts.div(counts.sum(axis=1), axis=0).stack().rename("share").reset_index()
        labelled["count"] = counts.stack().to_numpy()
        inferred = trace.timeline[trace.timeline["expression"] == expression]
        matched = {
            u: names[k] if k >= 0 else None for u, k in zip(usages, score.labels, strict=True)
        }
        shares += [
            labelled.assign(expression=expression, source="labelled"),
            inferred.assign(source="inferred", label=inferred["usage"].map(matched)),
        ]
    record = {
        "versions": {"mwe_components": __version__},
        "gold": {"name": str(gold), "labels": len(labels), "matched": len(joined)},
        "inputs": [str(gold)],
        "made_from": ["occurrences.csv"],
    }
    columns = ["expression", "source", "period", "label", "usage", "count", "share"]
    return UsageEvaluation(
        pd.DataFrame(scores, columns=["expression", "labelled", "accuracy", "ari", "brier"]),
        pd.concat(shares, ignore_index=True)[columns].astype(
            {"label": "string", "usage": "string"}
        ),
        record,
    )
