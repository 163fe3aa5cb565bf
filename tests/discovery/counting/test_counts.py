import math
import random
from collections import Counter

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import mwe_components as mwe
from mwe_components.discovery.association import MEASURES
from mwe_components.discovery.counting import ngram_counts, tally
from mwe_components.frequency.history import DocumentCounts


@pytest.fixture(scope="module")
def runs():
    """Documents as runs of words between commas."""
    rng = random.Random(1)

    def run():
        return rng.choices(["aa", "bb", "cc", "dd", "ee"], [9, 5, 3, 2, 1], k=rng.randint(1, 9))

    return [[run() for _ in range(3)] for _ in range(150)]


def texts_of(runs):
    return [", ".join(" ".join(run) for run in document) for document in runs]


def slow_table(runs, max_length, min_count):
    """Map each frequent n-gram to its count, document count and PMI."""
    found = [
        (tuple(run[at : at + length]), number)
        for number, document in enumerate(runs)
        for run in document
        for length in range(1, max_length + 1)
        for at in range(len(run) - length + 1)
    ]
    counts, documents = Counter(g for g, _ in found), Counter(g for g, _ in set(found))
    bigrams = [gram for gram, _ in found if len(gram) == 2]
    firsts, seconds = Counter(a for a, _ in bigrams), Counter(b for _, b in bigrams)
    gaps = sum(len(run) + 1 for document in runs for run in document)

    def expected(gram):
        if len(gram) == 2:
            return firsts[gram[0]] * seconds[gram[1]] / len(bigrams)
        return max(counts[gram[:cut]] * counts[gram[cut:]] for cut in range(1, len(gram))) / gaps

    return {
        " ".join(gram): (count, documents[gram], pytest.approx(math.log2(count / expected(gram))))
        for gram, count in counts.items()
        if len(gram) > 1 and count >= min_count
    }


@pytest.mark.parametrize(("max_length", "min_count"), [(2, 1), (4, 1), (5, 7)])
def test_counts_equal_a_plain_loop(runs, jsonl, small_shards, monkeypatch, max_length, min_count):
    monkeypatch.setattr(tally, "_ROWS_PER_MERGE", 30)
    monkeypatch.setattr(tally, "_SIGNPOST", 4)
    path = jsonl(texts_of(runs))
    table = mwe.discover(path, max_length=max_length, min_count=min_count, jobs=1).candidates
    rows = table.set_index("expression")[["count", "documents", "pmi"]].itertuples()
    found = {row[0]: row[1:] for row in rows}
    assert found == slow_table(runs, max_length, min_count)


def test_sharding_and_processes_change_nothing(runs, jsonl, request, monkeypatch):
    monkeypatch.setattr(ngram_counts, "_SAMPLE", 400)
    whole = mwe.discover(jsonl(texts_of(runs)), jobs=1)
    request.getfixturevalue("small_shards")
    sharded = mwe.discover(jsonl(texts_of(runs)), jobs=2)
    assert_frame_equal(sharded.candidates, whole.candidates)
    assert_frame_equal(sharded.examples, whole.examples)


def counts_in(path, **options):
    table = mwe.discover(path, **options).candidates
    return dict(zip(table["expression"], table["count"], strict=True))


def test_repeated_words_have_finite_scores(jsonl):
    table = mwe.discover(jsonl(["no no no no no way"]), min_count=1, max_length=3).candidates
    counts = table.set_index("expression")["count"].to_dict()
    assert counts == {"no no": 4, "no way": 1, "no no no": 3, "no no way": 1}
    assert np.isfinite(table[list(MEASURES)]).all(axis=None)


@pytest.mark.parametrize("measure", [*MEASURES, "m_b"])
def test_the_floor_is_inclusive_under_every_measure(jsonl, measure):
    path = jsonl(["dry run"] * 3 + ["wet paint"] * 2)
    assert counts_in(path, min_count=3, rank_by=measure) == {"dry run": 3}


def test_nothing_makes_false_neighbours(jsonl):
    path = jsonl(["kick the bucket", "cold, war", "It was red. Tape", "me time"])
    assert counts_in(path, min_count=1, max_length=2).keys() == {
        "kick the", "the bucket", "it was", "was red", "me time"
    }  # fmt: skip


def test_nothing_frequent_gives_an_empty_table(jsonl, tmp_path):
    discovery = mwe.discover(jsonl(["word", "two words"]))
    discovery.save(tmp_path / "out")
    assert (len(discovery.candidates), len(discovery.examples)) == (0, 0)


def test_rows_count_by_their_weight(jsonl):
    path = jsonl([{"text": "dry run", "n": 40}, {"text": "Dry run", "n": "2"}])
    assert counts_in(path, count_field="n") == {"dry run": 42}


def test_pair_marginals_come_from_the_patterns_own_table(parsed):
    pairs = ["cold war"] * 3 + ["cold tea", "long war", "long day"]
    docs = [parsed("{0}/{0}/ADJ/2/amod {1}/{1}/NOUN/0/ROOT".format(*p.split())) for p in pairs]
    [row] = mwe.discover(docs, patterns=["adj-noun"], min_count=3).candidates.itertuples()
    assert (row.expression, row.documents) == ("cold war", 3)
    assert row.pmi == pytest.approx(math.log2(3 / (4 * 4 / 6)))


def test_rows_too_wide_for_small_integers_are_still_exact():
    rows, documents = np.array([2**30, 5, 2**30, 2**30]), np.array([0, 0, 1, 1])
    found = DocumentCounts.of(rows, documents, np.array([1, 10]))
    assert [each.tolist() for each in found] == [[5, 2**30, 2**30], [0, 0, 1], [1, 1, 20]]


def test_saving_memory_changes_no_result(jsonl, red_tape, small_shards, monkeypatch):
    path = jsonl(red_tape)
    held = mwe.discover(path, diagnostics=True, jobs=1).candidates
    monkeypatch.setattr("mwe_components.corpus.store.corpus._LARGE", 0)
    assert len(held) > 50 and held.equals(mwe.discover(path, diagnostics=True, jobs=1).candidates)
