"""The words that set each usage apart, for people to read."""

import numpy as np
from scipy import sparse

from ..arrays import Floats
from ..matching.column import Column
from ..matching.lexicon import fold
from .contexts import Contexts
from .lexical import CONTENT, EDGE, classifier
from .mixture import summing

_WORDS = 10
_LEAST_SCORE = 1.0
_FORMULA_SHARE = 1 / 3


def is_formulaic(contexts: Contexts, mass: Floats) -> bool:
    """Tell whether one content word goes with much of one usage and little of the others.

    Such a usage is often a longer phrase, a title or a topic.
    """
    words = contexts.tokens["word"].map(fold)
    content = words.map(classifier(contexts.lang)).isin({CONTENT}) & (contexts.distances > 0)
    entries = np.ones(content.sum()), (words.codes[content], contexts.rows[content])
    present = sparse.csr_array(entries, (len(words.values), len(contexts))) > 0
    rates = present @ mass / np.maximum(mass.sum(axis=0), 1)
    return bool(np.ptp(rates, axis=1).max(initial=0) > _FORMULA_SHARE)


def telling_words(contexts: Contexts, mass: Floats) -> list[str]:
    """List each usage's words by their log odds against the other usages, in standard errors.

    A function word is listed only as a neighbour, with `_` for the expression, as in `_ of`. The
    only usage of an expression gets its most frequent words.
    """
    words = contexts.tokens["word"].map(fold)
    classes = words.map(classifier(contexts.lang))
    content = classes.isin({CONTENT}) & (contexts.distances > 0)
    neighbour = ~classes.isin({CONTENT, EDGE}) & (contexts.distances == 1)
    before = np.arange(len(words)) < contexts.extents[0][contexts.rows]
    groups = {"{}": content, "{} _": neighbour & before, "_ {}": neighbour & ~before}
    names = Column.concat([words[rows].compact().map(form.format) for form, rows in groups.items()])
    owners = np.concatenate([contexts.rows[rows] for rows in groups.values()])
    counts = summing(names.codes, len(names.values)) @ mass[owners]

    scores = counts / 2
    if mass.shape[1] > 1 and len(counts):
        inside, outside = counts + 0.5, counts.sum(axis=1, keepdims=True) - counts + 0.5
        sizes = mass.sum(axis=0) + 1
        odds = np.log(inside / sizes) - np.log(outside / (sizes.sum() - sizes))
        scores = odds / np.sqrt(1 / inside + 1 / outside)
    ranked = (np.lexsort((names.values, -column.round(6)))[:_WORDS] for column in scores.T)
    return [
        ", ".join(names.values[word] for word in best.tolist() if column[word] >= _LEAST_SCORE)
        for best, column in zip(ranked, scores.T, strict=True)
    ]
