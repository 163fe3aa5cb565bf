import random
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from scipy.sparse import csr_array

import mwe_components as mwe
from mwe_components.discovery.thesaurus.reading import read_thesaurus, wordnet
from mwe_components.discovery.thesaurus.synonym_sets import WORD_CLASSES
from mwe_components.semantics.embedding import embed, nearest, ppmi

MYTHES = Path("/usr/share/mythes")


def synonyms_of(thesaurus, word, classes=WORD_CLASSES):
    words = thesaurus.words.to_pylist()
    columns = thesaurus.synonyms(classes)[[words.index(word)]].indices
    return {words[column] for column in columns} - {word}


def test_wordnet_keeps_classes_apart_and_holds_single_words():
    assert "reserve" in synonyms_of(wordnet(), "book", ["VERB"])
    assert "reserve" not in synonyms_of(wordnet(), "book", ["NOUN"])
    assert "immense" in synonyms_of(wordnet(), "huge", ["ADJ"])  # a satellite
    assert not any(set(word) & set("_( ") for word in wordnet().words.to_pylist())


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO8859-2"])
def test_mythes(tmp_path, encoding):
    lines = [
        encoding,
        "cold|2",
        "(adj)|Chilly|hűvös|hot (antonym)|cool (similar term)|stone cold|",
        "(noun)|chill|illness (generic term)",
        "anna|2",
        "(névnap)|02-19|Anna|Buda|",
        "|panni",
    ]
    (tmp_path / "th.dat").write_bytes("\r\n".join(lines).encode(encoding))
    thesaurus = read_thesaurus(tmp_path / "th.dat")
    assert synonyms_of(thesaurus, "cold", ["ADJ"]) == {"chilly", "hűvös"}
    assert synonyms_of(thesaurus, "cold") == {"chilly", "hűvös", "chill"}
    assert synonyms_of(thesaurus, "anna", ["NOUN"]) == {"panni"}
    assert synonyms_of(thesaurus, "chill") == set()


@pytest.mark.parametrize(
    ("name", "word", "synonym", "other"),
    [
        ("th_en_US_v2.dat", "simple", "elementary", "complex"),
        ("th_hu_HU_v2.dat", "ad", "nyújt", ""),
    ],
)
def test_debians_mythes(name, word, synonym, other):
    if not (MYTHES / name).exists():
        pytest.skip(f"{name} is not installed")
    found = synonyms_of(read_thesaurus(MYTHES / name), word)
    assert synonym in found and other not in found


@pytest.mark.parametrize(
    ("name", "content", "of_large"),
    [
        ("sets.tsv", "big\tlarge\tHuge\n# a comment\nwee\tsmall\n", {"big", "huge"}),
        ("sets.txt", "big, large, huge\n", {"big", "huge"}),
        ("sets.csv", "big,large,huge\nheadword,lemma,word\n", {"big", "huge"}),
        ("sets.csv", 'word,pos,synonyms\nbig,Adj.,"large\nhuge"\n', set()),
        ("sets.csv", 'My list\n\nWord;Synonyms;Note\nbig;"large, huge";x\n', set()),
        ("sets.csv", "pos,synonym 1,synonym 2,synonym 3\ns,big,large,huge\nn,big,adult\n", None),
    ],
)
def test_tables(tmp_path, name, content, of_large):
    (tmp_path / name).write_text(content)
    thesaurus = read_thesaurus(tmp_path / name)
    assert synonyms_of(thesaurus, "big", ["ADJ"]) == {"large", "huge"}
    assert of_large is None or synonyms_of(thesaurus, "large") == of_large


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("th.dat", "cold|1\n(adj)|cool\n", "line 1: a MyThes file starts with its encoding"),
        ("th.dat", "", "line 1: a MyThes file starts with its encoding"),
        ("th.dat", "UTF-8\ncold|1\n(adj)|cool\n(adj)|icy\n", r"line 4: expected word\|count"),
        ("th.dat", "UTF-8\ncold|2\n(adj)|cool\n", "line 2: 'cold' lacks its 2 senses"),
        ("th.dat", "UTF-8\ncold|2\n(adj)|cool\nhot|1\n(adj)|warm\n", "'cold' lacks its 2 senses"),
        ("th.idx", "UTF-8\n1\ncold|6\n", "Name the .dat file"),
        ("words.txt", "cold\nhot\n", "no word has a one-word synonym"),
        ("words.txt", "", "no word has a one-word synonym"),
        ("sets.tsv", "word\tpos\tsynonyms\ncold\tJJ\tcool\n", "row 2: 'JJ' is not NOUN"),
    ],
)
def test_a_malformed_thesaurus_is_refused_before_the_corpus(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(mwe.MweError, match=message):
        mwe.discover("never-read.jsonl", thesaurus=tmp_path / name)


def test_coverage_is_recorded(jsonl, caplog):
    path = jsonl(["big car", "of the", "xyzzy plugh"])
    record = mwe.discover(path, min_count=1).record
    assert record["thesaurus"] == {"name": "wordnet", "candidates": 3, "covered": 1, "scored": 0}
    assert not caplog.messages
    for options in ({"thesaurus": "none"}, {"lang": "hu"}):
        without = mwe.discover(path, min_count=1, **options)
        assert without.record["thesaurus"] is None and without.candidates["m_z"].isna().all()


def test_the_wrong_language_is_pointed_out(jsonl, caplog):
    mwe.discover(jsonl(["hideg háború"]), min_count=1, lang="hu", thesaurus="wordnet")
    assert "synonyms for only 0 of the candidates' 2 words" in caplog.text


def test_a_thesaurus_from_the_corpus(jsonl, request):
    rng = random.Random(0)
    # Words of one group share their contexts, and a group is larger than a word's set.
    groups = [[f"{stem}{end}" for end in "bcdfghjklmnp"] for stem in ("ka", "lo", "mi", "nu")]
    texts = [" ".join(map(rng.choice, rng.choice([groups[:2], groups[2:]]))) for _ in range(2000)]
    options = {"lang": "xx", "thesaurus": "corpus", "jobs": 1}
    table = mwe.discover(jsonl(texts), **options).candidates
    assert table["rivals"].notna().all()
    for row in table.itertuples():
        kinds = {(phrase[:2], phrase[4:6]) for phrase in [row.expression, *row.rivals.split("; ")]}
        assert len(kinds) == 1
    request.getfixturevalue("small_shards")
    assert_frame_equal(mwe.discover(jsonl(texts), **options).candidates, table)


def test_a_corpus_too_small_for_vectors_still_ranks(jsonl):
    table = mwe.discover(jsonl(["big car"] * 5), thesaurus="corpus").candidates
    assert table["expression"].tolist() == ["big car"]


def test_truncated_vectors_equal_the_full_decomposition():
    counts = csr_array(np.random.default_rng(0).poisson(1, (30, 30)))
    left, values, _ = np.linalg.svd(ppmi(counts).toarray())
    expected = left[:, :4] * np.sqrt(values[:4])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    vectors, cosines = embed(counts, 4), expected @ expected.T
    assert vectors @ vectors.T == pytest.approx(cosines, abs=1e-5)
    assert nearest(vectors, 2).tolist() == np.argsort(-cosines)[:, 1:3].tolist()
