"""The default order: a weighted sum of evidence, the same for every pattern and language."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ..arrays import Bools, Floats, Ints
from .variants import best_of_entry

# Rounded from a logistic regression: see benchmarks/ranking_weights.py.
FITTED = {
    "association": 2.7,
    "frequency": 2.4,
    "substitutability": 0.12,
    "fixedness": 0.6,
    "adjacency": 2.7,
    "fragment": -1.7,
    "word_length": -1.1,
    "symbols": -2.7,
}
# Chosen by reading candidates. Gold lists cannot set these, since they accept names and "of the".
CHOSEN = {
    "name": -1.2,
    "furniture": -3.0,
    "debris": -4.0,
    "foreign": -2.5,
    "function_edge": -1.0,
    "unfinished_function_words": -1.2,
    "everyday_edge": -1.8,
    "everyday_words": -0.8,
    "preposition": 1.8,
    "closing": 0.8,
    "leaning": -1.0,
    "cut": -2.0,
    "inflected": -0.8,
    "variant": 1.0,
}
# The terms that are explained together.
_PARTS = {
    "wholeness": ["fragment", "cut", "leaning"],
    "noise": ["symbols", "furniture", "debris", "foreign"],
    "function_words": [
        "function_edge",
        "unfinished_function_words",
        "everyday_edge",
        "everyday_words",
    ],
    "inflection": ["inflected", "variant"],
}
_VARIANT_PENALTY = 3.0
_PRIOR, _USUAL_CLOSING = 2, 0.1  # smoothing: 2 further occurrences, a tenth before punctuation


def terms_of(evidence: Mapping[str, Floats], of_verbs: bool, entries: Ints) -> dict[str, Floats]:
    """Put one pattern's evidence on the scales that the weights expect. Missing counts as none."""
    counts = evidence["count"]

    def given(name: str, otherwise: float = 0) -> Floats:
        values = evidence.get(name, np.broadcast_to(float(otherwise), len(counts)))
        return np.where(np.isnan(values), otherwise, values)

    gaps = 1 - given("adjacent", 1)
    closing = (evidence["closing"] * counts + _PRIOR * _USUAL_CLOSING) / (counts + _PRIOR)
    terms = {
        "association": evidence["npmi"],
        # The second logarithm keeps very frequent phrases from winning on frequency alone.
        "frequency": np.log1p(np.log1p(counts * given("dispersion", 1))),
        "substitutability": np.log1p(np.maximum(given("m_z"), 0)),
        "fixedness": np.sqrt(given("fixedness")) * of_verbs,
        # Offset the gap penalty by half the pattern's mean, so that the pattern keeps its place.
        "adjacency": (gaps.sum() / max(len(gaps), 1)) / 2 - gaps,
        "word_length": np.log(evidence["letters"].clip(1)),
        "name": evidence["capitalised"],
        "closing": np.sqrt(closing) * ("leaning" in evidence),
        "unfinished_function_words": given("function_words_only") * (1 - closing / 0.2).clip(0),
    }
    nothing = np.broadcast_to(0.0, len(counts))
    terms = {name: evidence.get(name, nothing) for name in FITTED | CHOSEN} | terms
    # An entry gets the best score among its forms, and its other forms get a penalty.
    own = score(terms)
    gain = best_of_entry(entries, own) - own
    return terms | {"variant": np.where(entries == range(len(own)), gain, -_VARIANT_PENALTY)}


def score(terms: Mapping[str, Floats], weights: Mapping[str, float] = FITTED | CHOSEN) -> Floats:
    """Σ weight · term."""
    return np.asarray(sum(weight * terms[name] for name, weight in weights.items()))


def score_parts(terms: Mapping[str, Floats], rows: Ints) -> dict[str, Floats]:
    """Say how much each part adds to these rows' scores, relative to its mean over all rows."""
    part_of = {term: part for part, own in _PARTS.items() for term in own}
    parts: dict[str, Floats] = defaultdict(lambda: np.zeros(len(rows)))
    for name, weight in (FITTED | CHOSEN).items() if len(rows) else ():
        parts[part_of.get(name, name)] += weight * (terms[name][rows] - terms[name].mean())
    return parts


def is_complete(terms: Mapping[str, Floats]) -> Bools:
    """Tell which candidates are neither pieces of a longer phrase or word, nor noise."""
    faults = [terms[name] for name in ("fragment", "cut", "debris", "furniture", "symbols")]
    faults.append(terms["leaning"] * terms["function_edge"])
    return np.max(faults, axis=0) < 0.5
