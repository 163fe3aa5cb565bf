import numpy as np
import pytest
import spacy
from scipy.sparse import csr_array
from spacy.tokens import Doc

import mwe_components as mwe
from mwe_components.diagnostics.incongruence import semantic_incongruence
from mwe_components.semantics.embedding import clusters, unit

FOODS = [
    "bread",
    "cheese",
    "soup",
    "yogurt",
    "rice",
    "butter",
    "stew",
    "pie",
    "salad",
    "pasta",
    "pudding",
    "biscuit",
]
TEXTS = [
    "word",
    "letter",
    "poem",
    "essay",
    "novel",
    "sentence",
    "memo",
    "sonnet",
    "phrase",
    "verse",
    "diary",
    "ode",
]


def test_incongruence_by_hand():
    # One verb takes six nouns of class 0 and one of class 1, and another takes five of class 1.
    table = csr_array([[3] * 6 + [90] + [0] * 6, [0] * 7 + [1] * 6])
    classes = csr_array([[1.0, 0]] * 6 + [[0, 1]] * 6 + [[0, 0]])
    values = semantic_incongruence(table, np.array([0, 0, 1, 1]), np.array([0, 6, 7, 12]), classes)
    assert values[:2] == pytest.approx(-np.log2([(5 + 2.5) / 11 / 0.5, 2.5 / 11 / 0.5]))
    assert np.isnan(values[2:]).all()  # too few other objects; a noun without a class


@pytest.mark.parametrize("lang", ["en", "nl"])
def test_words_are_an_odd_thing_to_eat(lang):
    """English takes WordNet's classes, and another language clusters."""
    vocab = spacy.blank(lang).vocab
    pairs = [("eat", noun, "tasty") for noun in FOODS] + [("read", noun, "witty") for noun in TEXTS]
    annotation = {"pos": ["VERB", "NOUN", "X"], "heads": [0, 0, 1], "deps": ["ROOT", "obj", "dep"]}
    docs = [
        Doc(vocab, list(words), lemmas=list(words), **annotation)
        for words in pairs * 20 + [("eat", "word", "witty")] * 5
    ]
    table = mwe.discover(docs, diagnostics=True, jobs=1).candidates
    values = table.dropna(subset="semantic_incongruence")
    assert {*values["pattern"]} == {"verb-obj"}
    assert values["expression"][values["semantic_incongruence"] > 0].tolist() == ["eat word"]


def test_too_few_nouns_to_cluster_give_empty_cells():
    annotation = {"pos": ["VERB", "NOUN"], "heads": [0, 0], "deps": ["ROOT", "obj"]}
    docs = [Doc(spacy.blank("nl").vocab, ["eet", "brood"], **annotation)] * 5
    table = mwe.discover(docs, patterns=["verb-obj"], diagnostics=True, jobs=1).candidates
    assert table["semantic_incongruence"].isna().tolist() == [True]


def test_clusters_recover_separate_groups():
    groups = np.arange(60) % 3
    vectors = unit(np.eye(3)[groups] + np.random.default_rng(0).normal(0, 0.1, (60, 3)))
    assert len({*zip(groups, clusters(vectors, 3), strict=True)}) == 3
    assert len({*clusters(vectors, 3)}) == 3
