"""Patterns that need more than a finder: `verb-acc`, and a user's own."""

import random

import pytest
import spacy
from pandas.testing import assert_frame_equal
from spacy.tokens import Doc

import mwe_components as mwe

WORDS = {
    "részt": "rész\tNOUN\tCase=Acc|Number=Sing",
    "ház": "ház\tNOUN\tCase=Nom",
    "vesz": "vesz\tVERB\tDefinite=Ind",
    "veszi": "vesz\tVERB\tDefinite=Def",
    "kell": "kell\tVERB\tDefinite=Ind",
    "nagyon": "nagyon\tADV\t_",
    "szép": "szép\tADJ\tDegree=Pos",
}
SENTENCES = ["részt vesz", "vesz ház nagyon szép részt", "kell részt", "veszi", "részt"]
OWN = {"adv-adj": {"first": "ADV", "second": ["ADJ"], "second_features": ["Degree=Pos"]}}


@pytest.fixture
def hungarian(tmp_path):
    def write(sentences=SENTENCES):
        blocks = ["".join(f"{word}\t{WORDS[word]}\n" for word in s.split()) for s in sentences]
        text = "# global.columns = FORM LEMMA UPOS FEATS\n" + "\n".join(blocks) + "\n"
        (tmp_path / "hu.conllup").write_text(text, "utf-8")
        return tmp_path / "hu.conllup"

    return write


def counts_in(source, **options):
    table = mwe.discover(source, lang="hu", min_count=1, **options).candidates
    return dict(zip(table["expression"], table["count"], strict=True))


@pytest.mark.parametrize(
    ("options", "counts"),
    [
        ({}, {"vesz rész": 2}),
        ({"transitive_verbs": ["Kell"]}, {"vesz rész": 2, "kell rész": 1}),
        ({"min_definite_share": 0.5}, {}),
    ],
)
def test_verb_acc_takes_transitive_verbs_within_a_sentence(hungarian, options, counts):
    assert counts_in(hungarian(), patterns=["verb-acc"], **options) == counts


def test_where_nothing_marks_transitivity_a_list_decides(hungarian):
    path = hungarian(SENTENCES[:3])
    assert counts_in(path, patterns=["verb-acc"]).keys() == {"vesz rész", "kell rész"}
    assert counts_in(path, patterns=["verb-acc"], transitive_verbs="vesz").keys() == {"vesz rész"}


def test_a_pattern_from_a_config_or_from_json(hungarian, tmp_path):
    config = '[mwe]\n[mwe.pair_patterns]\n[mwe.pair_patterns.mine]\nfirst = "ADV"\nsecond = "ADJ"\n'
    (tmp_path / "my.cfg").write_text(config)
    typed = '{"mine": {"first": "ADV", "second": "ADJ"}}'
    for options in ({"config": tmp_path / "my.cfg"}, {"pair_patterns": typed}):
        assert counts_in(hungarian(), patterns=["mine"], **options) == {"nagyon szép": 1}


def test_the_component_gives_the_bulk_paths_tables(hungarian, tmp_path):
    nlp = spacy.blank("hu")
    nlp.add_pipe("mwe_pairs", config={"pair_patterns": OWN})
    nlp.to_disk(tmp_path / "nlp")
    nlp = spacy.load(tmp_path / "nlp")
    options = {"lang": "hu", "min_count": 1, "pair_patterns": OWN}
    piped = mwe.discover(nlp.pipe(mwe.read(hungarian(), nlp)), **options)
    bulk = mwe.discover(hungarian(), **options)
    assert bulk.record["patterns"] == ["ngram", "adj-noun", "adv-adj", "verb-acc"]
    assert_frame_equal(piped.candidates, bulk.candidates)
    assert_frame_equal(piped.examples, bulk.examples)


def test_pairs_do_not_depend_on_sharding(blank, request):
    rng = random.Random(0)
    tags = {"big": "ADJ", "large": "ADJ", "Car": "NOUN", "cars": "NOUN", "auto": "NOUN", "(": "X"}
    texts = [rng.choices(list(tags), k=rng.randint(0, 9)) for _ in range(130)]
    docs = [Doc(blank.vocab, words, pos=[tags[word] for word in words]) for words in texts]
    docs += [blank("")] * 90
    whole = mwe.discover(docs, jobs=1).candidates
    assert set(whole["pattern"]) == {"ngram", "adj-noun", "noun-noun"}
    request.getfixturevalue("small_shards")
    assert_frame_equal(mwe.discover(docs, jobs=2).candidates, whole)


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ({"first": "ADV"}, "needs parts of speech"),
        ({"first": "ADV", "second": "JJ"}, "'JJ' is not a universal part of speech"),
        ({"first": "ADV", "second": [1]}, "second must be text"),
        ({"first": "ADV", "second": "ADJ", "gap": 1}, "no key 'gap'"),
        ({"first": "ADV", "second": "ADJ", "anywhere": "yes"}, "must be true or false"),
        ({"first": "ADV", "second": "ADJ", "first_features": "Acc"}, "not one feature"),
        ({"first": "ADV", "second": "ADJ", "anywhere": True, "relations": "obj"}, "not both"),
    ],
)
def test_a_faulty_pattern_is_refused_before_the_corpus(definition, message):
    with pytest.raises(mwe.MweError, match=f"The pattern mine: .*{message}"):
        mwe.discover("never-read.jsonl", pair_patterns={"mine": definition})
