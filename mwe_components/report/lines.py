"""The lines on the page: those that mark a usage's history, and all the others, compressed."""

import base64
import gzip
import json
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..corpus.dates.periods import Periods
from .summaries import Summary
from .text import shortened

CONFIDENT = 0.9
TYPICAL = 5  # lines of each usage, by which a refit recognises it
_POOL = 40  # of the surest lines, among which the typical ones are chosen
_MOST_LINES = 20_000  # of one expression, which a browser sorts at once
_LONGEST = 500  # characters in each part of a line
_READABLE = 260  # characters, beyond which a line is a poor first impression
_WORD = re.compile(r"\w+")


def line_rows(
    table: pd.DataFrame, fields: Sequence[str], periods: Periods | None
) -> list[list[Any]]:
    """Write lines as the page's script reads them."""

    def texts(name: str, step: int = 1) -> list[str]:
        cells = (
            table[name].astype("string").fillna("").tolist() if name in table else [""] * len(table)
        )
        return [shortened(cell[::step], _LONGEST)[::step] for cell in cells]

    dates, labelled = texts("date"), periods is not None
    columns = [
        table["id"].astype("string").fillna("").tolist(),
        dates,
        periods.of(dates).tolist() if periods else [None] * len(table),
        table["start"].tolist(),
        texts("usage"),
        (np.floor(1000 * table["probability"]) / 1000).tolist()
        if labelled
        else [None] * len(table),
        texts("left", -1),
        *map(texts, ["match", "right", *fields]),
    ]
    return list(map(list, zip(*columns, strict=True)))


def landmarks(
    lines: pd.DataFrame, summary: Summary, usage: int
) -> tuple[list[int], dict[int, list[str]]]:
    """Return the rows of a usage's typical lines, and titles for those that are shown."""
    if lines.empty:
        return [], {}
    typical = _typical(lines, summary.words(usage))
    titles: dict[int, list[str]] = {typical[0]: ["typical"]}
    if not summary.periods.dated:
        return typical, titles
    dated = lines.sort_values(["date", "probability"], ascending=[True, False], kind="stable")
    is_whole = len(lines) >= summary.usages[usage]["count"] or "form" not in summary.verdict
    wanted = [("first" if is_whole else "first in the sample", dated)]
    if dated["probability"].iloc[0] < CONFIDENT:
        wanted.append(("first sure", dated[dated["probability"] >= CONFIDENT]))
    onsets = {summary.usages[usage].get("onset")}
    onsets.add(summary.verdict.get("onset") if usage == summary.changed else None)
    for onset in sorted(filter(None, onsets)):
        then = dated[dated["date"].str.startswith(onset)]
        wanted.append(("onset", then.sort_values("probability", ascending=False, kind="stable")))
    if "end" in summary.usages[usage]:
        wanted.append(("last", dated[::-1]))
    for title, rows in wanted:
        for label in rows.index[:1]:
            titles.setdefault(label, []).append(title)
    return typical, titles


def _typical(lines: pd.DataFrame, keywords: Sequence[str]) -> list[int]:
    """Choose among the surest lines, from different documents, by the usage's keywords."""
    # Shuffling ties spreads the lines over the corpus.
    draws = np.random.default_rng(0).random(len(lines))
    order = np.lexsort((draws, -lines["probability"].to_numpy().round(2)))
    pool = lines.iloc[order].drop_duplicates("id").head(_POOL)
    texts = (pool["left"] + " " + pool["right"]).tolist()
    hits = np.array([len({*keywords} & {*_WORD.findall(text.lower())}) for text in texts])
    is_long = np.array([len(text) > _READABLE for text in texts])
    return pool.index[np.lexsort((-hits, is_long, pool["probability"] < CONFIDENT))][
        :TYPICAL
    ].tolist()


def packed_lines(
    occurrences: pd.DataFrame,
    places: Mapping[str, Ints],
    needed: Sequence[int],
    write: Callable[[pd.DataFrame], list[list[Any]]],
    room: int,
) -> tuple[dict[str, str], int]:
    """Compress each expression's lines, within `room` bytes in all. Also count those that fit.

    Where not all do, the most frequent expressions lose some, at random, but none that is `needed`.
    """
    draws = np.random.default_rng(0).random(len(occurrences))
    draws[list(needed)] = -1
    ordered = {name: rows[np.argsort(draws[rows], kind="stable")] for name, rows in places.items()}
    sizes = np.array([len(rows) for rows in ordered.values()], int)
    trial = occurrences.iloc[:: len(occurrences) // 2000 + 1]
    affordable = room * len(trial) / len(_packed(write(trial)))
    while True:
        limits = np.arange(_MOST_LINES + 1)
        totals = np.cumsum(len(sizes) - np.sort(sizes).searchsorted(limits[:-1], "right"))
        limit = int((totals <= affordable).sum())
        chosen = [np.sort(rows[:limit]) for rows in ordered.values()]
        lines = iter(write(occurrences.iloc[np.concatenate([np.empty(0, int), *chosen])]))
        packed = [_packed(list(islice(lines, len(rows)))) for rows in chosen]
        count, size = sum(map(len, chosen)), sum(map(len, packed))
        if size <= room or not limit:
            return dict(zip(ordered, packed, strict=True)), count
        affordable = 0.95 * count * room / size


def _packed(rows: list[list[Any]]) -> str:
    text = json.dumps(rows, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 6, mtime=0)).decode()
