"""The test of change, on arrays."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import binomtest, kstest

from mwe_components.usage.verdict.change import Evidence, find_change, wilson
from mwe_components.usage.verdict.clusters import candidate_clusters, distances
from mwe_components.usage.verdict.course import _likeliest_states
from mwe_components.usage.verdict.criteria import LEAST_SUPPORT


def change_in(new, random, documents=None, forms=None):
    """Test points in two clusters. Each document has a date of its own."""
    size = len(new)
    points = random.normal(0, 0.1, (size, 8)) + np.outer(new, np.eye(8)[0])
    documents = np.arange(size) if documents is None else documents
    forms = np.zeros(size, int) if forms is None else forms
    clusters = candidate_clusters(points, weights := np.ones(size), random)
    evidence = Evidence(points, weights, documents, documents, forms, np.zeros(size, int))
    return find_change(evidence, clusters, distances(points, weights, clusters), 0.1, random)


@pytest.mark.parametrize("repeats", [1, 5])
def test_p_values_are_uniform_even_if_documents_repeat_themselves(repeats):
    random, documents = np.random.default_rng(0), np.repeat(np.arange(60), repeats)
    p_values = [
        change_in((random.random(60) < 0.3)[documents], random, documents).p_value
        for _ in range(150)
    ]
    assert kstest(p_values, "uniform").pvalue > 0.01


def test_the_effect_follows_its_formula():
    new = np.append(np.zeros(1200), np.tile([1, 0, 0, 0], 300))
    change = change_in(new, np.random.default_rng(0))
    assert change.cluster.tolist() in (new.tolist(), (1 - new).tolist())
    assert change.effect == pytest.approx(np.sqrt(0.25 - 2 * np.sqrt(0.25 * 0.75 / 1200)), abs=0.02)
    assert change.p_value < 1e-9


def test_a_change_of_form_is_a_part_of_the_null():
    random = np.random.default_rng(0)
    forms = (random.random(400) < np.repeat([0.1, 0.9], 200)).astype(int)
    assert change_in(forms, random).p_value < 1e-6
    assert change_in(forms, random, forms=forms).p_value > 0.05


def test_distances_equal_the_obvious_sums():
    random = np.random.default_rng(0)
    cluster, weights = np.arange(12) < 5, random.random(12)
    points = random.normal(size=(12, 3)) + 2 * cluster[:, None]

    def mean(pairs):
        products = [(points[a] @ points[b], weights[a] * weights[b]) for a, b in pairs]
        return np.average(np.array(products)[:, 0], weights=np.array(products)[:, 1])

    one, other = range(5), range(5, 12)
    within = mean(combinations(one, 2)) + mean(combinations(other, 2))
    expected = within - 2 * mean(product(one, other))
    assert distances(points, weights, cluster[:, None]) == pytest.approx([expected])


def test_wilsons_interval_equals_scipys():
    expected = binomtest(3, 20).proportion_ci(method="wilson")
    assert [wilson(0.15, 20, z) for z in (-1.959964, 1.959964)] == pytest.approx(list(expected))


@pytest.mark.parametrize("seed", range(20))
def test_viterbi_finds_the_best_of_all_sequences(seed):
    gains = np.random.default_rng(seed).normal(0, 5, 8)
    best = max(
        product([0, 1], repeat=8),
        key=lambda states: gains @ states - LEAST_SUPPORT * np.abs(np.diff(states)).sum(),
    )
    assert _likeliest_states(gains).tolist() == list(best)
