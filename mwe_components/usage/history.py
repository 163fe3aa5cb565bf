"""Fitting one expression, and tabulating the result."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Floats, Ints, rank_in_run
from ..periods import Periods
from ..settings import TraceSettings
from .mixture import fit
from .occurrences import Occurrences

_TELLING_WORDS = 12


@dataclass(frozen=True, eq=False)
class History:
    """One expression's rows of each table, and p(w|S) with a row for each word."""

    occurrences: pd.DataFrame
    timeline: pd.DataFrame
    usages: pd.DataFrame
    words: pd.DataFrame


def trace_expression(settings: TraceSettings, periods: Periods, found: Occurrences) -> History:
    """Fit the mixture on a sample of the occurrences, and label them all."""
    lines, contexts = found.lines, found.contexts
    expression = lines["expression"].iloc[0]
    # Seeding by expression keeps its result independent of what else is traced, and where.
    random = np.random.default_rng([settings.seed, zlib.crc32(expression.encode())])
    when, weights = periods.of(lines["date"].tolist()), lines["weight"].to_numpy(float)
    entries = np.ones(len(contexts.words)), (contexts.rows, contexts.words.codes)
    counts = sparse.csr_array(entries, (len(contexts), len(contexts.words.values)))

    sample = _sample(lines["date"].str[:4].to_numpy(int), settings.max_per_year, random)
    seen = np.flatnonzero(counts[sample].sum(axis=0))
    counts, vocabulary = counts[:, seen], [contexts.words.values[word] for word in seen.tolist()]
    mixture = fit(
        counts[sample],
        when[sample],
        periods.count,
        weights[sample],
        usages=settings.usages,
        smoothing=settings.smoothing,
        restarts=settings.restarts,
        random=random,
    )
    posteriors, _ = mixture.expect(counts, when)

    names = np.array([str(usage + 1) for usage in range(settings.usages)])
    labels = posteriors.argmax(axis=1)
    occurrences = lines.drop(columns="weight")
    occurrences.insert(5, "usage", names[labels])
    occurrences.insert(6, "probability", posteriors.max(axis=1))
    tallies = np.zeros_like(mixture.shares, np.int64)
    np.add.at(tallies, (when, labels), lines["weight"])
    attested = np.unique(when)
    timeline = {
        "expression": expression,
        "period": np.repeat(np.array(periods.names)[attested], len(names)),
        "usage": np.tile(names, len(attested)),
        "count": tallies[attested].ravel(),
        "share": mixture.shares[attested].ravel(),
    }
    telling = _telling_words(counts.T @ (posteriors * weights[:, None]))
    usages = {
        "expression": expression,
        "usage": names,
        "count": tallies.sum(axis=0),
        "words": [" ".join(vocabulary[word] for word in words) for words in telling],
    }
    words = pd.DataFrame(mixture.words, vocabulary, names)
    return History(occurrences, pd.DataFrame(timeline), pd.DataFrame(usages), words)


def _sample(years: Ints, most: int | None, random: np.random.Generator) -> Ints:
    """Choose at most `most` occurrences from each year."""
    if most is None:
        return np.arange(len(years))
    order = np.lexsort((random.random(len(years)), years))
    return np.sort(order[rank_in_run(years[order]) < most])


def _telling_words(counts: Floats) -> list[Ints]:
    """List each usage's words by their log odds against the other usages, in standard errors."""
    inside, outside = counts + 0.5, counts.sum(axis=1, keepdims=True) - counts + 0.5
    odds = np.log(inside / inside.sum(axis=0)) - np.log(outside / outside.sum(axis=0))
    scores = odds / np.sqrt(1 / inside + 1 / outside)
    best = np.argsort(-scores, axis=0, kind="stable")[:_TELLING_WORDS]
    return [words[scores[words, usage] > 0] for usage, words in enumerate(best.T)]
