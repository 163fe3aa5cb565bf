import math

import numpy as np
import pytest
from scipy import sparse

from mwe_components.usage.fit.mixture import Mixture, Observations, run_em

SHARES = np.array([[1.0, 0.0, 0.0], [0.6, 0.4, 0.0], [0.3, 0.4, 0.3], [0.1, 0.2, 0.7]])


def simulate(size, seed=0):
    rng = np.random.default_rng(seed)
    words = rng.dirichlet(np.full(30, 0.3), 3)
    periods = rng.integers(len(SHARES), size=size)
    usages = [rng.choice(3, p=SHARES[period]) for period in periods]
    counts = np.array([rng.multinomial(rng.integers(4, 11), words[usage]) for usage in usages])
    vectors = rng.normal(size=(size, 4)) + np.eye(4)[usages]
    return counts, periods, words, vectors - vectors.mean(axis=0)


def observe(counts, periods, smoothing=0.0, vectors=None, bags=1):
    size, width = counts.shape
    return Observations(
        sparse.csr_array(counts.astype(float)),
        np.arange(width) % bags,
        1 / (1 + np.arange(width) % bags),
        np.full(width, smoothing),
        np.empty((size, 0)) if vectors is None else vectors,
        periods,
        sparse.eye_array(len(SHARES), format="csr"),
        np.ones(size),
    )


def random_start(size, usages, restarts=1):
    return np.random.default_rng(1).dirichlet([5] * usages, (size, restarts)).transpose(0, 2, 1)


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
    counts, periods, _, _ = simulate(60)
    contexts = [np.repeat(np.arange(30), row).tolist() for row in counts]
    observed, posteriors = observe(counts, periods), random_start(60, 3, restarts=2)
    gamma = posteriors[:, :, 1].tolist()
    for _ in range(5):
        p_s, p_w, gamma = paper_step(contexts, periods.tolist(), gamma, 30)
        mixture = Mixture.maximise(observed, posteriors)
        posteriors, _ = mixture.expect(observed)
        np.testing.assert_allclose(mixture.shares[:, :, 1], p_s, atol=1e-12)
        np.testing.assert_allclose(mixture.features[:, :, 1], p_w, atol=1e-12)
        np.testing.assert_allclose(posteriors[:, :, 1], gamma, atol=1e-12)


@pytest.mark.parametrize(("smoothing", "extended"), [(0, False), (0.5, False), (0.5, True)])
def test_the_likelihood_never_falls(smoothing, extended):
    counts, periods, _, vectors = simulate(300)
    observed = observe(counts, periods, smoothing, *([vectors, 2] if extended else []))
    _, trace = run_em(observed, random_start(300, 4, restarts=3), 300, 1e-7)
    assert len(trace) > 10
    assert np.diff(trace, axis=0).min() > -1e-9


def test_simulated_parameters_are_recovered():
    counts, periods, words, _ = simulate(4000)
    observed = observe(counts, periods)
    posteriors, trace = run_em(observed, random_start(4000, 3, restarts=4), 300, 1e-6)
    mixture, best = Mixture.maximise(observed, posteriors), trace[-1].argmax()
    order = np.argsort(
        np.arange(4) @ mixture.shares[:, :, best] / mixture.shares[:, :, best].sum(0)
    )
    np.testing.assert_allclose(mixture.shares[:, order, best], SHARES, atol=0.04)
    np.testing.assert_allclose(mixture.features[:, order, best].T, words, atol=0.02)
