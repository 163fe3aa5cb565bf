"""Choosing the concordance lines that show a usage."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from .summaries import Summary

CONFIDENT = 0.9
_POOL = 8  # typical lines are chosen among this many times as many of the surest
_WORD = re.compile(r"\w+")


def choose_lines(
    occurrences: pd.DataFrame, summaries: Sequence[Summary], most: int
) -> dict[tuple[str, str], tuple[list[int], list[int]]]:
    """Give the places of each usage's earliest confident lines, and of its most typical others.

    Typical lines are among the surest, and have the most of the usage's keywords. Within each
    list, every line is from another document.
    """
    groups = occurrences.groupby(["expression", "usage"], sort=False).indices
    dates = pd.factorize(occurrences["date"], sort=True)[0]
    documents = pd.factorize(occurrences["id"])[0]
    sureness = occurrences["probability"].to_numpy(float)
    # Shuffling ties spreads the typical lines over the corpus.
    draws = np.random.default_rng(0).random(len(occurrences))
    left, right = occurrences["left"].array, occurrences["right"].array

    def one_per_document(rows: np.ndarray) -> np.ndarray:
        return rows[np.sort(np.unique(documents[rows], return_index=True)[1])]

    chosen = {}
    for summary in summaries:
        for number, usage in enumerate(summary.usages):
            key = summary.expression, usage["usage"]
            if (rows := groups.get(key)) is None:
                continue
            sure = rows[sureness[rows] >= CONFIDENT]
            earliest = one_per_document(sure[np.argsort(dates[sure], kind="stable")])[:most]
            rest = rows[~np.isin(rows, earliest)]
            order = np.lexsort((draws[rest], -sureness[rest].round(2)))
            pool = one_per_document(rest[order])[: _POOL * most]
            keywords = {word for word in summary.words(number) if "_" not in word}
            texts = zip(left.take(pool).tolist(), right.take(pool).tolist(), strict=True)
            hits = [len(keywords.intersection(_WORD.findall(f"{a} {b}".lower()))) for a, b in texts]
            typical = pool[np.lexsort((-np.array(hits), sureness[pool] < CONFIDENT))][:most]
            chosen[key] = earliest.tolist(), typical[np.argsort(dates[typical])].tolist()
    return chosen
