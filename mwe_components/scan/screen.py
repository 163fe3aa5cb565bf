"""Narrowing thousands of expressions down to the promising ones, by a few lines of each.

The evidence is the verdict's own: the context model's points. Each round reads more lines, with
more context, of fewer expressions.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, rank_in_run
from ..matching.column import Column
from ..parallel.workers import Workers
from ..usage.context.accidents import is_accidental
from ..usage.context.contexts import Contexts
from ..usage.context.models import Method
from ..usage.fit.sample import Sample
from .strength import unit_weight


class Round(NamedTuple):
    """How many early lines are read, and as many late ones, with how many tokens on each side."""

    lines: int
    window: int


ROUNDS = [Round(6, 4), Round(14, 6)]
SAMPLE_SIZE, WINDOW = 48, 6

_NARROWING = 5  # each round reads this many times as many expressions as the next step
_LINES_PER_TASK = 1500


def screen(
    sample: Sample, units: pd.DataFrame, method: Method, top: int, workers: Workers
) -> pd.Index:
    """Return the `top` most promising of these units."""
    lines = _in_reading_order(sample.rows[~sample.rows["heading"]], units.index)
    spellings = Column.of(units["form"])
    alive, promise = np.unique(lines["number"]), np.zeros(len(units))
    for steps_left, step in zip(range(len(ROUNDS), 0, -1), ROUNDS, strict=True):
        kept = top * _NARROWING ** (steps_left - 1)
        if len(alive) <= kept:
            continue
        chosen = lines[lines["number"].isin(alive) & (lines["rank"] < step.lines)]
        batches = np.searchsorted(alive, chosen["number"]) // (_LINES_PER_TASK // (2 * step.lines))
        tasks = [
            (
                sample.contexts[part.index.to_numpy()]
                .narrowed(step.window)
                .spelled(spellings[part["number"].to_numpy()].compact()),
                part[["number", "late", "rank"]].to_numpy(np.int64).T,
            )
            for _, part in chosen.groupby(batches)
        ]
        shifts, unit = np.hstack([*workers.map(partial(_read, method), tasks, "Screening")])
        promise[alive] = shifts * unit_weight(units.iloc[alive], unit)
        alive = np.sort(alive[np.argsort(-promise[alive], kind="stable")[:kept]])
    return units.index[alive]


def _in_reading_order(rows: pd.DataFrame, expressions: pd.Index) -> pd.DataFrame:
    """Divide each expression's lines into an early and a `late` half, and `rank` them there.

    Lines far from the middle tend to come first, since a change shows best there.
    """
    rows = rows.assign(number=expressions.get_indexer(rows["expression"]))
    rows = rows[rows["number"] >= 0].sort_values(["number", "date", "priority"])
    place = rank_in_run(rows["number"].to_numpy())
    remaining = rows.groupby("number")["number"].transform("size").to_numpy() - 1 - place
    rows = rows.assign(
        late=place > remaining,
        order=(np.minimum(place, remaining) + 1)
        * (0.2 + pd.util.hash_array(rows["priority"].to_numpy()) / 2.0**64),
    )
    rows = rows.sort_values(["number", "late", "order"])
    return rows.assign(rank=rows.groupby(["number", "late"]).cumcount())


def _read(method: Method, task: tuple[Contexts, Ints]) -> Floats:
    """Return two rows: each expression's shift, and its probability of being a lexical unit."""
    contexts, (numbers, late, ranks) = task
    features = method(contexts)
    points = method.model.points(contexts, features)
    cells = np.unique(numbers, return_inverse=True)[1], late, ranks
    shape = cells[0].max() + 1, 2, ranks.max() + 1
    grid, present, unit = np.zeros((*shape, points.shape[1])), np.zeros(shape), np.zeros(shape)
    present[cells] = ~is_accidental(contexts, features) | (method.settings.skip_accidental is False)
    grid[cells] = points
    unit[cells] = np.nan if features.syntax is None else features.syntax.unit
    unit = (unit * present).sum(axis=2) / present.sum(axis=2).clip(1)
    return np.stack([shift(grid * present[..., None], present.sum(axis=2)), unit.max(axis=1)])


def shift(points: Floats, sizes: Floats) -> Floats:
    """Estimate the squared distance between the early and the late mean, without bias.

    `points` is (expressions, 2, lines, dimensions), with zeros where `sizes` has no line. Where a
    half has fewer than three, the shift is 0.
    """
    sums = points.sum(axis=2)
    within = ((sums**2).sum(axis=2) - (points**2).sum(axis=(2, 3))) / (sizes**2 - sizes).clip(1)
    across = (sums[:, 0] * sums[:, 1]).sum(axis=1) / sizes.prod(axis=1).clip(1)
    return (within.sum(axis=1) - 2 * across) * (sizes.min(axis=1) >= 3)
