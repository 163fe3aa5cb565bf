"""The default order: a weighted sum of evidence, the same for every pattern and language."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats

# Rounded from a logistic regression: see benchmarks/ranking_weights.py.
FITTED = {
    "association": 2.7,
    "frequency": 2.4,
    "substitutability": 0.12,
    "fixedness": 0.6,
    "adjacency": 2.7,
    "fragment": -1.7,
    "function_edge": -1.8,
    "word_length": -1.1,
    "digits": -2.7,
}
# Lists of expressions hold names and "of the", and no stage directions, so they cannot set these.
CHOSEN = {"name": -1.2, "furniture": -3.0, "function_words_only": -1.0}


def terms_of(evidence: Mapping[str, Floats], of_verbs: bool) -> dict[str, Floats]:
    """Put one pattern's evidence on the scales that the weights expect. Missing counts as none."""
    counts = evidence["count"]

    def given(name: str, otherwise: float = 0) -> Floats:
        return np.nan_to_num(evidence.get(name, np.full(len(counts), otherwise)), nan=otherwise)

    gaps = 1 - given("adjacent", 1)
    return {
        "association": evidence["npmi"],
        # Two logarithms, since a frequent phrase gains little from being more frequent still.
        "frequency": np.log1p(np.log1p(counts * given("dispersion", 1))),
        "substitutability": np.log1p(np.maximum(given("m_z"), 0)),
        "fixedness": np.sqrt(given("fixedness")) * of_verbs,
        # A pattern with gaps is forgiven half of its average, or it would sink as a whole.
        "adjacency": (gaps.sum() / max(len(gaps), 1)) / 2 - gaps,
        "fragment": evidence["fragment"],
        "function_edge": evidence["function_edge"],
        "word_length": np.log(evidence["letters"]),
        "digits": evidence["digits"],
        "name": evidence["capitalised"],
        "furniture": evidence["furniture"],
        "function_words_only": evidence["function_words_only"],
    }


def score(terms: Mapping[str, Floats], weights: Mapping[str, float] = FITTED | CHOSEN) -> Floats:
    """Σ weight · term."""
    return np.asarray(sum(weight * terms[name] for name, weight in weights.items()))
