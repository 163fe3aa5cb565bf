"""The sparse measures against a listing of Ω."""

import math
import random
from collections import Counter
from itertools import combinations, product
from statistics import pstdev

import numpy as np
import pytest
from scipy.sparse import csr_array

import mwe_components as mwe
from mwe_components.discovery.thesaurus import substitutability
from mwe_components.discovery.thesaurus.clustering import complete_link


def slow_clusters(sets):
    """Complete link by the book. `sets` maps each headword to its synonym set."""

    def link(pair):
        ends = product(*([sets[word] for word in cluster] for cluster in pair))
        return min(len(one & other) / len(one | other) for one, other in ends)

    clusters = [[word] for word in sorted(sets)]
    while (best := max(combinations(clusters, 2), key=link, default=None)) and link(best):
        best[0].extend(best[1])
        clusters.remove(best[1])
    return clusters


def slow_scores(pair, counts, sets):
    """Return m_s, m_z and the rivals, by equations 2 to 6."""
    slots = [sets.get(word, {word}) for word in pair]
    omega = list(product(*slots))

    def share(slot, word):
        in_slot = Counter()
        for phrase, count in counts.items():
            in_slot[phrase[slot]] += count
        return in_slot[word] / sum(in_slot[other] for other in slots[slot])

    total = sum(counts[phrase] for phrase in omega)
    d = {e: counts[e] / total - share(0, e[0]) * share(1, e[1]) for e in omega}
    rivals = sorted((-counts[e], e) for e in omega if e != pair and counts[e])
    listed = "; ".join(f"{' '.join(e)} ({-count})" for count, e in rivals[:3])
    if (sigma := pstdev(d.values())) < 1e-12:
        return math.nan, math.nan, listed
    best = -rivals[0][0] if rivals else 0
    return (counts[pair] - best) / max(counts[pair], best), d[pair] / sigma, listed


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("pattern", ["ngram", "adj-noun"])
def test_scores_equal_a_listing(parsed, tmp_path, monkeypatch, pattern, seed):
    monkeypatch.setattr(substitutability, "_SCRATCH_CELLS", 50)
    rng = random.Random(seed)
    words = [f"w{letter}" for letter in "abcdfghijklmnpqrst"]
    used = words[:14]  # the others are synonyms that never occur
    counts = Counter(tuple(rng.choices(used, range(1, 15), k=2)) for _ in range(150))
    sets = {word: {word, *rng.sample(words, rng.randint(1, 4))} for word in rng.sample(words, 12)}
    sets = {word: members for word, members in sets.items() if len(members) > 1}
    rows = [f"{word}\t{', '.join(members)}\n" for word, members in sets.items()]
    (tmp_path / "sets.tsv").write_text("word\tsynonyms\n" + "".join(rows))
    extended = {
        word: set().union(*map(sets.get, cluster))
        for cluster in slow_clusters(sets)
        for word in cluster
    }

    docs = [parsed(f"{a}/{a}/ADJ/2/amod {b}/{b}/NOUN/0/ROOT") for a, b in counts.elements()]
    options = {"thesaurus": tmp_path / "sets.tsv", "min_count": 2, "jobs": 1}
    table = mwe.discover(docs, patterns=[pattern], **options).candidates.fillna({"rivals": ""})
    assert table["m_z"].notna().sum() > 20
    for row in table.itertuples():
        pair = tuple(row.expression.split())
        m_s, m_z, rivals = slow_scores(pair, counts, sets)
        m_ze = slow_scores(pair, counts, extended)[1]
        assert [row.m_s, row.m_z, row.m_ze] == pytest.approx([m_s, m_z, m_ze], nan_ok=True)
        assert row.rivals == rivals


@pytest.mark.parametrize("seed", range(30))
def test_clusters_equal_one_merge_at_a_time(seed):
    matrix = np.random.default_rng(seed).random((25, 10)) < 0.25  # small sets tie often
    sets = {row: set(np.flatnonzero(ones)) for row, ones in enumerate(matrix) if ones.any()}
    expected = np.arange(len(matrix))
    for cluster in slow_clusters(sets):
        expected[cluster] = cluster[0]
    assert complete_link(csr_array(matrix.astype(int))).tolist() == expected.tolist()


def scores_in(path, **options):
    return mwe.discover(path, min_count=1, jobs=1, **options).candidates.set_index("expression")


def test_bigrams_compete_by_their_lemmas(jsonl):
    texts = ["big cars"] * 4 + ["big car", "large automobiles", "large automobile"]
    row = scores_in(jsonl(texts)).loc["big cars"]
    assert (row["rivals"], row["m_s"]) == ("large automobile (2)", pytest.approx(3 / 5))


def test_a_function_word_has_no_synonyms(jsonl):
    table = scores_in(jsonl(["in place", "inch place", "in spot", "of the", "inch worm"]))
    assert table.loc["in place", "rivals"] == "in spot (1)"
    assert table.loc["of the", ["m_s", "m_z", "m_ze"]].isna().all()


def test_no_spread_gives_no_score(jsonl):
    table = scores_in(jsonl(["big car"] * 3))
    assert table.loc["big car", ["m_s", "m_z", "m_ze"]].isna().all()


def test_synonyms_stay_within_the_word_class(parsed):
    # "book" and "reserve" are synonyms as verbs only.
    docs = [
        parsed(f"old/old/ADJ/2/amod {n}/{n}/NOUN/0/ROOT") for n in ("book", "reserve", "volume")
    ]
    assert scores_in(docs, patterns=["adj-noun"]).loc["old book", "rivals"] == "old volume (1)"
    assert "old reserve" in scores_in(docs, patterns=["ngram"]).loc["old book", "rivals"]
