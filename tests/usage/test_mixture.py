import math

import numpy as np
import pytest
from scipy import sparse

from mwe_components.usage.mixture import Mixture, climb, fit

SHARES = np.array([[1.0, 0.0, 0.0], [0.6, 0.4, 0.0], [0.3, 0.4, 0.3], [0.1, 0.2, 0.7]])


def simulate(size, seed=0):
    rng = np.random.default_rng(seed)
    words = rng.dirichlet(np.full(30, 0.3), 3)
    periods = rng.integers(len(SHARES), size=size)
    usages = [rng.choice(3, p=SHARES[period]) for period in periods]
    counts = np.array([rng.multinomial(rng.integers(4, 11), words[usage]) for usage in usages])
    return sparse.csr_array(counts.astype(float)), periods, words


def paper_step(contexts, periods, gamma, vocabulary):
    """One M step and one E step, as the paper writes them."""
    data, usages = range(len(contexts)), range(len(gamma[0]))
    p_s = [
        [sum(gamma[d][s] for d in data if periods[d] == y) / periods.count(y) for s in usages]
        for y in range(max(periods) + 1)
    ]
    p_w = [
        [
            sum(gamma[d][s] * contexts[d].count(w) for d in data)
            / sum(gamma[d][s] * len(contexts[d]) for d in data)
            for s in usages
        ]
        for w in range(vocabulary)
    ]
    joint = [
        [p_s[periods[d]][s] * math.prod(p_w[w][s] for w in contexts[d]) for s in usages]
        for d in data
    ]
    return p_s, p_w, [[p / sum(row) for p in row] for row in joint]


def test_steps_equal_the_papers_formulas():
    counts, periods, _ = simulate(60)
    contexts = [np.repeat(np.arange(30), row.astype(int)).tolist() for row in counts.toarray()]
    posteriors = np.random.default_rng(1).dirichlet([1, 1, 1], 60)
    gamma = posteriors.tolist()
    for _ in range(5):
        p_s, p_w, gamma = paper_step(contexts, periods.tolist(), gamma, 30)
        mixture = Mixture.maximise(counts, periods, 4, posteriors, smoothing=0)
        posteriors, _ = mixture.expect(counts, periods)
        np.testing.assert_allclose(mixture.shares, p_s, atol=1e-12)
        np.testing.assert_allclose(mixture.words, p_w, atol=1e-12)
        np.testing.assert_allclose(posteriors, gamma, atol=1e-12)


@pytest.mark.parametrize("smoothing", [0, 0.5])
def test_the_likelihood_never_falls(smoothing):
    counts, periods, _ = simulate(300)
    start = np.random.default_rng(2).dirichlet([5, 5, 5, 5], 300)
    _, trace = climb(counts, periods, 4, np.ones(300), start, smoothing)
    assert len(trace) > 10
    assert np.diff(trace).min() > -1e-9


def test_simulated_parameters_are_recovered_oldest_first():
    counts, periods, words = simulate(4000)
    options = {"usages": 3, "smoothing": 0, "restarts": 4, "random": np.random.default_rng(0)}
    mixture = fit(counts, periods, 4, np.ones(4000), **options)
    np.testing.assert_allclose(mixture.shares, SHARES, atol=0.04)
    np.testing.assert_allclose(mixture.words.T, words, atol=0.02)
