"""What must hold for any input. The examples are the same in each run."""

import re
from contextlib import suppress
from datetime import date
from unicodedata import normalize

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import mwe_components as mwe
from mwe_components.corpus.dates.parsing import parse_date
from mwe_components.corpus.files.target_lists import read_targets
from mwe_components.corpus.store.writing import as_corpus
from mwe_components.corpus.tokenize import batches
from mwe_components.corpus.tokenize.annotator import load_pipeline
from mwe_components.matching.targets import TargetFinder
from mwe_components.matching.words import Words


def examples(number):
    return settings(
        max_examples=number,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def strings_of(*pieces, longest=12):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=longest).map("".join)


NOISE = strings_of(" ", "\n", "\r\n", "\xa0", ". ", "e\u0301", "😀", "İ", "don’t", "-", "\ufeff")
SPELLINGS = st.sampled_from(["red tape", "Red\ntape", "RED  TAPE", "red\xa0tape", "red-tape"])


@examples(40)
@given(st.lists(st.lists(st.tuples(NOISE, SPELLINGS), max_size=3), min_size=1, max_size=3))
def test_offsets_point_at_the_match(plans):
    texts, expected = [], []
    for number, plan in enumerate(plans, 1):
        text = "Go"
        for noise, spelling in plan:
            text += f" {noise} so {spelling}"
            expected.append((str(number), len(text) - len(spelling), len(text), spelling))
        texts.append(text)
    finder = TargetFinder.compile(["red tape"], [load_pipeline(None, "en").tokenizer])
    with as_corpus(pd.DataFrame({"text": texts}), {}) as corpus:
        tokens = corpus.shards[0].load()
    lines = finder(Words.of(tokens)).lines()
    assert list(lines[["id", "start", "end", "match"]].itertuples(False, None)) == expected
    assert tokens.texts(tokens.bounds[:-1], tokens.bounds[1:]).to_pylist() == texts


@examples(60)
@given(strings_of("é", "Ő", "한", "ế", " ", ".", "-", "'s", "a"))
def test_composed_and_decomposed_text_split_alike(text):
    frame = pd.DataFrame({"text": [normalize(form, text) for form in ("NFC", "NFD")]})
    composed, decomposed = mwe.read(frame)
    assert [normalize("NFC", token.text) for token in decomposed] == [t.text for t in composed]


SENTENCES = st.lists(st.sampled_from(["red", "tape", "cold", "war", "of", ",", "."]), max_size=12)


@examples(8)
@given(st.lists(SENTENCES.map(" ".join), min_size=4, max_size=10), st.integers(1, 4), st.data())
def test_counts_ignore_shards_processes_and_order(texts, shard_size, data):
    def counts(texts, jobs):
        table = mwe.discover(pd.DataFrame({"text": texts}), min_count=2, jobs=jobs).candidates
        return table.set_index("expression")[["count", "documents"]].to_dict()

    texts = [*texts, "red tape", "red tape"]
    whole = counts(texts, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "SHARD_DOCUMENTS", shard_size)
        assert counts(data.draw(st.permutations(texts)), 2) == whole


@examples(500)
@given(
    strings_of(
        "1990", "01", "31", "0", "-", "/", ".", "–", " ", "May", "c.", "s", ":", "e9", longest=7
    ),
    st.sampled_from([None, "dmy", "mdy", "excel", "unix-ms", "%d/%m/%y", "%Y%Y", "%y%"]),
)
def test_any_string_is_a_date_or_our_error(text, date_format):
    with suppress(mwe.MweError):
        iso = parse_date(text, date_format)
        assert iso is None or re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", iso)
        assert parse_date(iso) == iso


@examples(100)
@given(st.dates(date(1000, 1, 1), date(2100, 1, 1)))
def test_a_day_survives_each_spelling(day):
    for pattern in ("%Y%m%d", "%B %d, %Y", "%d %b %Y", "%Y/%m/%d 10:00", "%d.%m.%Y"):
        assert parse_date(day.strftime(pattern), "dmy") == day.isoformat()


CONTENT = strings_of(
    *["\n", "\r", "\t", ",", ";", '"', "'", "# ", "\0", "sep=", "text", "expression", "red tape"],
    *['{"text": "a"}', "[", "<doc>", "<s>", "# newdoc", "1\ta" + "\t_" * 8, "1-2", "# date = "],
).map(str.encode) | st.binary(max_size=20)


@examples(150)
@given(CONTENT, st.sampled_from([".txt", ".csv"]))
def test_any_file_is_a_target_list_or_our_error(tmp_path, content, suffix):
    path = tmp_path / f"targets{suffix}"
    path.write_bytes(content)
    with suppress(mwe.MweError):
        targets = read_targets(path)
        assert targets and all(target.strip() for target in targets)
        TargetFinder.compile(targets, [load_pipeline(None, "en").tokenizer])


@examples(300)
@given(CONTENT, st.sampled_from([".txt", ".csv", ".tsv", ".jsonl", ".conllu", ".vrt"]))
def test_any_file_is_a_corpus_or_our_error(tmp_path, content, suffix):
    path = tmp_path / f"corpus{suffix}"
    path.write_bytes(content)
    try:
        with as_corpus(path, {}) as corpus:
            assert corpus.size["words"] > 0
    except mwe.MweError as error:
        assert "\n" not in str(error) and path.name in str(error)
