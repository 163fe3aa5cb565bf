"""The words that set each usage apart, for people to read."""

import numpy as np
from scipy import sparse

from ...arrays import Floats
from ...arrays.sparse import summing
from ...matching.column import Column
from ...matching.lexicon import CONTENT, EDGE
from ..context.contexts import Contexts

_WORDS = 10
_LEAST_SCORE = 1.0
_FORMULA_SHARE = 1 / 3


def is_formulaic(contexts: Contexts, words: Column, mass: Floats) -> bool:
    """Tell whether one content word goes with much of one usage and little of the others.

    Such a usage is often a longer phrase, a title or a topic.
    """
    content = contexts.content
    entries = np.ones(content.sum()), (words.codes[content], contexts.rows[content])
    present = sparse.csr_array(entries, (len(words.values), len(contexts))) > 0
    rates = present @ mass / np.maximum(mass.sum(axis=0), 1)
    return bool(np.ptp(rates, axis=1).max(initial=0) > _FORMULA_SHARE)


def keywords(contexts: Contexts, words: Column, mass: Floats) -> list[str]:
    """List each usage's words by their log odds against the other usages, in standard errors.

    A function word is listed only as a neighbour, with `_` for the expression, as in `_ of`. The
    only usage of an expression gets its most frequent words.
    """
    neighbour = ~contexts.classes.isin({CONTENT, EDGE}) & (contexts.distances == 1)
    before = np.arange(len(words)) < contexts.extents[0][contexts.rows]
    groups = {"{}": contexts.content, "{} _": neighbour & before, "_ {}": neighbour & ~before}
    size = len(words.values)
    codes = [number * size + words.codes[rows] for number, rows in enumerate(groups.values())]
    owners = np.concatenate([contexts.rows[rows] for rows in groups.values()])
    counts = summing(np.concatenate(codes), len(groups) * size) @ mass[owners]

    scores = counts / 2
    if mass.shape[1] > 1 and len(counts):
        inside, outside = counts + 0.5, counts.sum(axis=1, keepdims=True) - counts + 0.5
        sizes = mass.sum(axis=0) + 1
        odds = np.log(inside / sizes) - np.log(outside / (sizes.sum() - sizes))
        scores = (counts > 0) * odds / np.sqrt(1 / inside + 1 / outside)
    forms, listed = list(groups), []
    for column in scores.round(6).T:
        least = max(np.sort(column)[-_WORDS:].min(initial=np.inf), _LEAST_SCORE)
        best = sorted(
            (-column[code], forms[code // size].format(words.values[code % size]))
            for code in np.flatnonzero(column >= least).tolist()
        )
        listed.append(", ".join(name for _, name in best[:_WORDS]))
    return listed
