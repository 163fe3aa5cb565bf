"""The table of trends, from text."""

import random
import threading

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import mwe_components as mwe
from mwe_components.parallel.workers import Workers

YEARS = range(1900, 2000)


@pytest.fixture
def dated(prose):
    """Give a document for each phrase that `phrases(year)` lists, and three without one."""
    return lambda phrases: [
        {"date": year, "text": prose(phrase)}
        for year in YEARS
        for phrase in [*phrases(year), *[""] * 3]
    ]


def kinds(discovery):
    return dict(zip(discovery.trends["form"], discovery.trends["trend"], strict=True))


def five_kinds(year):
    return [
        *["dot com"] * (year >= 1972),
        *["steam packet"] * (year < 1930),
        *["hula hoop"] * (1950 <= year < 1960) * 3,
        *["pricing power"] * (4 if year >= 1950 else 1),
        *["red tape"] * (1 if year >= 1950 else 4),
        "wet paint",
    ]


def test_each_kind_is_found_dated_and_saved(dated, discovered, tmp_path):
    discovery = discovered(dated(five_kinds))
    assert kinds(discovery) == {
        "dot com": "new",
        "steam packet": "vanished",
        "hula hoop": "passing",
        "pricing power": "rising",
        "red tape": "falling",
    }
    discovery.save(tmp_path / "out")
    table = mwe.Discovery.load(tmp_path / "out").trends.set_index("expression")
    names = ["pattern", "trend", "first", "established", "log_ratio", "q_value", "replaces"]
    assert list(table)[:7] == names and (table["q_value"] < 0.001).all()
    assert table.loc["dot com", ["first", "established"]].tolist() == ["1972", "1972"]
    assert table.loc["pricing power", "log_ratio"] == pytest.approx(2, abs=0.15)


def test_trends_can_be_left_out(dated, discovered):
    rows = dated(five_kinds)
    without = discovered(rows, trends=False)
    assert "trends" not in without.tables
    assert_frame_equal(without.candidates, discovered(rows).candidates)


def test_trace_agrees(dated, discovered):
    rows = dated(five_kinds)
    trends = discovered(rows).trends.set_index("expression")[["trend", "established"]]
    traced = mwe.trace(pd.DataFrame(rows), targets=list(trends.index), method="lexical", jobs=1)
    ours = traced.verdicts.set_index("expression").loc[trends.index, list(trends)]
    assert_frame_equal(ours.astype("str"), trends.astype("str"))


def test_neither_shards_nor_order_matter(dated, discovered, request):
    rows = dated(five_kinds)
    whole = discovered(rows).trends
    request.getfixturevalue("small_shards")
    random.Random(0).shuffle(rows)
    assert_frame_equal(discovered(rows).trends, whole)


def test_an_undated_corpus_has_no_trends(prose, discovered, tmp_path):
    discovery = discovered([prose("red tape") for _ in range(20)])
    discovery.save(tmp_path / "out")
    assert discovery.trends.empty and not (tmp_path / "out/trends.csv").exists()


@pytest.mark.parametrize("growing", ["documents", "length"])
def test_a_growing_corpus_is_no_trend(prose, discovered, growing):
    rng, rows = random.Random(1), []
    for year in YEARS:
        texts = [prose("red tape" * (rng.random() < 0.2)) for _ in range(1 + (year - 1900) // 3)]
        rows += [
            {"date": year, "text": t}
            for t in (texts if growing == "documents" else [" ".join(texts)])
        ]
    assert discovered(rows).record["trends_tested"] > 50 and kinds(discovered(rows)) == {}


@pytest.mark.parametrize("kind", ["one document", "copies", "independent"])
def test_only_independent_documents_make_a_trend(dated, prose, discovered, kind):
    texts = [prose("red tape") for _ in range(80)]
    texts = {"one document": [" ".join(texts)], "copies": texts[:1] * 80}.get(kind, texts)
    rows = dated(lambda year: ["red tape"] * (year % 4 == 0))
    found = kinds(discovered(rows + [{"date": 1999, "text": text} for text in texts]))
    assert found == ({"red tape": "rising"} if kind == "independent" else {})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("labour force", "labor force"),
        ("space programme", "space program"),
        ("close co-operation", "close cooperation"),
        ("per cent", "percent"),
    ],
)
@pytest.mark.parametrize("longest", [2, 4])
def test_a_change_of_spelling_is_no_trend(dated, discovered, old, new, longest):
    rows = dated(lambda year: [old if year < 1950 else new] * 2 + ["dot com"] * (year > 1970))
    assert kinds(discovered(rows, max_length=longest)) == {"dot com": "new"}


def test_a_like_spelling_of_another_word_hides_no_trend(dated, discovered):
    rows = dated(lambda year: ["slave trade" if year < 1950 else "save money"] * 2)
    assert kinds(discovered(rows)) == {"slave trade": "vanished", "save money": "new"}


def test_overlapping_fragments_and_variants_are_one_row(dated, discovered):
    phrases = ["zero lower bound", "hedge funds", "hedge funds", "hedge fund"]
    found = kinds(discovered(dated(lambda year: phrases * (year > 1970))))
    assert found == {"zero lower bound": "new", "hedge funds": "new"}


def test_the_synonym_that_fell_is_named(dated, discovered):
    rows = dated(
        lambda year: [
            "leather couch" if year < 1950 else "leather sofa",
            *["leather boot"] * (year < 1950),
        ]
    )
    replaces = discovered(rows).trends.set_index("expression")["replaces"]
    assert replaces.dropna().to_dict() == {"leather sofa": "leather couch"}
    assert discovered(rows, thesaurus="none").trends["replaces"].isna().all()


def test_a_word_that_replaced_another_in_several_expressions_needs_no_thesaurus(dated, discovered):
    nouns = ["growth", "forecast", "figure"]
    rows = dated(lambda year: [f"{'GNP' if year < 1950 else 'output'} {noun}" for noun in nouns])
    replaces = discovered(rows, thesaurus="none").trends.set_index("expression")["replaces"]
    assert replaces.dropna().to_dict() == {f"output {noun}": f"GNP {noun}" for noun in nouns}


def test_the_limits_that_save_memory_change_no_table(dated, discovered, small_shards, monkeypatch):
    nouns = ["growth", "forecast", "figure"]
    rows = dated(lambda year: [f"{'GNP' if year < 1950 else 'output'} {noun}" for noun in nouns])
    usual = discovered(rows)
    assert set(usual.trends["replaces"].dropna()) == {f"GNP {noun}" for noun in nouns}
    for limit in (
        "corpus.store.corpus._LARGE",
        "discovery.candidates._HUGE",
        "discovery.counting.survey._FORMS_BEFORE_ADDING",
        "discovery.trends.replacement._BATCH",
    ):
        monkeypatch.setattr(f"mwe_components.{limit}", 1)
    for name, table in discovered(rows).tables.items():
        assert_frame_equal(table, usual.tables[name])


def test_only_the_calling_thread_uses_the_workers(dated, discovered, monkeypatch):
    """Another thread would get a pool of processes of its own."""
    threads, original = set(), Workers.map

    def noted(*arguments):
        threads.add(threading.current_thread())
        return original(*arguments)

    monkeypatch.setattr(Workers, "map", noted)
    discovered(dated(lambda year: ["labour force" if year < 1950 else "labor force"] * 2))
    assert threads == {threading.current_thread()}
