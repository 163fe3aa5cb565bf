"""How unexpected a noun's semantic class is as the object of a verb."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints

_PRIOR = 5.0  # objects that are spread as those of all verbs
_LEAST_OBJECTS = 5


def semantic_incongruence(table: csr_array, verbs: Ints, nouns: Ints, classes: csr_array) -> Floats:
    """Return −log2 Σ_c p(c | noun) p(c | verb) / p(c), for cells of a table of verbs × nouns.

    `classes` is p(c | noun), nouns × classes. p(c | verb) comes from the verb's other objects,
    each counted once, so that a frequent idiom cannot make its own class expected.
    """
    objects = (table > 0).astype(float)
    own = classes[nouns].toarray()
    overall = objects.sum(axis=0) @ classes
    overall /= overall.sum() or 1
    others = (objects @ classes)[verbs].toarray() - own
    sizes = others.sum(axis=1, keepdims=True)
    expected = (others + _PRIOR * overall) / (sizes + _PRIOR)
    fit = (own * expected / np.where(overall > 0, overall, 1)).sum(axis=1)
    return -np.log2(np.where((fit > 0) & (sizes[:, 0].round() >= _LEAST_OBJECTS), fit, np.nan))
