"""Small files of kinds that people really have, with the right results."""

import csv
import json
from pathlib import Path

import pytest

import mwe_components as mwe

INPUTS = Path(__file__).with_name("inputs")
with (INPUTS / "expected.tsv").open(encoding="utf-8") as file:
    EXPECTED = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_every_line_is_found_and_dated(row):
    options = json.loads(row["options"] or "{}")
    lines = mwe.concordance(INPUTS / row["file"], row["target"], **options)
    assert len(lines) == int(row["lines"])
    if row["dates"]:
        assert sorted(set(lines["date"])) == row["dates"].split()


def test_copies_of_an_advert_are_no_new_usage():
    verdicts = mwe.trace(INPUTS / "duplicates.csv", targets="red tape").verdicts
    assert verdicts["verdict"].item() != "emerged"


def test_the_long_s_makes_no_trend():
    verdicts = mwe.trace(INPUTS / "long-s.csv", targets="present system").verdicts
    assert verdicts["trend"].item() == "steady"


@pytest.mark.parametrize("name", ["google-ngrams-v2.tsv", "google-ngrams-v3.tsv"])
def test_google_ngrams_count_once(name):
    timeline = mwe.trace(INPUTS / name, targets="red tape", usages=1).timeline
    assert timeline[["period", "count"]].to_numpy().tolist() == [["1900", 50], ["1950", 70]]
    candidates = mwe.discover(INPUTS / name).candidates
    assert candidates[["expression", "count"]].to_numpy().tolist() == [["red tape", 120]]


def test_a_usage_graph_marks_one_occurrence():
    [doc] = mwe.read(INPUTS / "uses.csv")
    [span] = doc.spans["mwe_ngrams"]
    assert (doc._.mwe_id, doc._.mwe_date) == ("a-1", "1836")
    assert (span.start_char, span.text, span.kb_id_) == (22, "plane", "plane_nn")


def test_an_antonym_is_no_rival():
    options = {"thesaurus": INPUTS / "russian-thesaurus.dat", "min_count": 1}
    candidates = mwe.discover(INPUTS / "russian.jsonl", **options).candidates
    assert "хороший день" in set(candidates["expression"])
    assert not candidates["rivals"].str.contains("плохой").any()


def test_a_merged_cell_dates_each_of_its_rows(documents):
    assert documents(INPUTS / "merged.ods") == [(None, "1990", "a"), (None, "1990", "b")]


def test_semicolons_in_a_heading_are_no_separator(documents):
    assert documents(INPUTS / "brackets-in-header.csv") == [(None, "1990", "x; y")]
