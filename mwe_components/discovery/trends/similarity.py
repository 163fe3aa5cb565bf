"""How similar two words are, by their neighbours."""

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, Ints


def similarities(bigrams: csr_array, pairs: Ints) -> Floats:
    """Return two rows of cosines for these pairs of words: by what follows, and what precedes."""
    words, rows = np.unique(pairs, return_inverse=True)
    (one, other), cosines = rows.reshape(pairs.shape), []
    for side in bigrams[words], bigrams[:, words].T.tocsr():
        profiles = side.sqrt()
        profiles = (profiles * (profiles.sum(axis=0) + 1) ** -0.25).tocsr()  # damp common words
        lengths = np.sqrt(profiles.power(2).sum(axis=1)).clip(1e-9)
        cosines.append(
            (profiles[one] * profiles[other]).sum(axis=1) / lengths[one] / lengths[other]
        )
    return np.array(cosines)
