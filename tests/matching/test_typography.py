"""No occurrence is lost to typography, and all routes count the same."""

import pandas as pd
import pytest
import spacy

import mwe_components as mwe
from mwe_components.matching.spelling import fold

RED_TAPE = [
    *["red tape,--and", ":—red tape―so", '"red tape"--and', "red tape;and", "red tape!And"],
    *["so...red tape…so", "-red tape", "•red tape", "red tape😀", "red tape™", "|red tape|"],
    *["red tape.[1]", "red[12] tape", "red² tape³", "red* tape†", "red tape.12", "red tape(s)"],
    *["red<sup>1</sup> tape", "_red_ **tape**", "<em>red</em> <b>tape</b>", "red<br/>tape"],
    *['<a href="http://a.b/?c=d" class=e>red</a> tape', "<b>R</b>ed tape", "red&nbsp;tape"],
    *["&quot;red tape&quot;", "red&amp;nbsp;tape", "r&#101;d tape&mdash;so", "red\u200btape"],
    *["\u200ered\u200f tape\u2060", "r\xaded ta\u200bpe", "red ta-\npe", "RED TA-\r\n  PE"],
    *["red-\ntape", "red ta\xad\npe", "ｒｅｄ ｔａｐｅ", "red <!-- a note --> tape"],
]
APART = ["red</p><p>tape", "red<br><br>tape", "red * tape", "red—tape", "red &amp; tape"]


@pytest.fixture(scope="module")
def rows():
    texts = [f"We cut {text} now" for text in RED_TAPE + APART]
    return pd.DataFrame({"text": texts, "date": range(1900, 1900 + len(texts))})


def test_the_concordance_has_each_line_untouched(rows):
    lines = mwe.concordance(rows, "red tape")
    assert lines["id"].tolist() == [str(n + 1) for n in range(len(RED_TAPE))]
    assert (lines["left"] + lines["match"] + lines["right"]).equals(rows["text"][: len(lines)])


def test_discovery_counts_the_same(rows):
    candidates = mwe.discover(rows).candidates.set_index("expression")
    assert candidates.loc["red tape", "count"] == len(RED_TAPE)
    assert candidates.loc["red tape", "form"] == "red tape"


def test_the_saved_pipeline_finds_the_same(rows, tmp_path):
    traced = mwe.trace(rows, targets="red tape", method="lexical")
    traced.save(tmp_path)
    nlp = spacy.load(tmp_path / "pipeline")
    expected = traced.occurrences[["start", "end"]].to_numpy().tolist()
    for docs in map(nlp, rows["text"]), nlp.pipe(rows["text"]):
        spans = [span for doc in docs for span in doc.spans["mwe_usages"]]
        assert [[span.start_char, span.end_char] for span in spans] == expected


@pytest.mark.parametrize(
    ("lang", "target", "found", "others"),
    [
        ("en", "first system", ["ﬁrſt ſyſtem"], []),
        ("en", "long term", ["long-\nterm", "long- term"], []),
        ("en", "the government", ["the govern- ment", "the govern-\n\nment"], []),
        ("en", "pre and", ["pre- and", "pre-\nand"], []),
        ("en", "in Massachusetts", ["in Massa-\nchusetts"], []),
        ("en", "Anglo-Saxon", ["Anglo-\nSaxon"], []),
        ("en", "one's own", ["John's own", "so--John's own"], []),
        ("en", "don't know", ["DON'T KNOW", "don&#39;t know", "don´t know"], []),
        ("en", "Mr. Speaker", ["MR. SPEAKER", "Mr Speaker"], []),
        ("en", "Rt. Hon. Member", ["Rt. Hon. Member", "Rt Hon Member"], ["Rt. Hon.\n\nMember"]),
        ("en", "vitamin C", ["vitamin C.", "VITAMIN C. Then"], []),
        ("en", "ten km", ["ten km"], ["ten km²"]),
        ("en", "{state} {right}", ["States Rights", "STATES RIGHTS"], []),
        ("de", "in Maßen", ["in Maßen", "IN MAẞEN", "IN MASSEN"], ["in Massen"]),
        ("de", "in Massen", ["in Massen", "IN MASSEN"], ["in Maßen"]),
        ("de", "{alt} {Haus}", ["ALTE HÄUSER", "alte Haͤuſer", "alte Häu⸗\nser"], []),
        ("fr", "état de droit", ["l'État de droit", "L'ETAT DE DROIT"], []),
        ("fr", "bien être", ["bien-\nêtre"], []),
        ("tr", "ılık su", ["ILIK SU", "Ilık su"], ["İLİK SU", "ilik su"]),
        ("tr", "{ışık} yılı", ["IŞIKLAR YILI"], []),
        ("el", "ο λόγος", ["Ο ΛΟΓΟΣ", "Ο ΛΌΓΟΣ", "ο λόγοσ"], []),
        ("ro", "și țara", ["Şi ţara"], []),
        ("sr", "{donijeti} {odluka}", ["donijeli odluku"], []),
    ],
)
def test_spellings_of_one_word(lang, target, found, others):
    lines = mwe.concordance(pd.DataFrame({"text": found + others}), target, lang=lang)
    assert lines["id"].tolist() == [str(n + 1) for n in range(len(found))]


@pytest.mark.parametrize("word", ["Straße", "ΛΌΓΟΣ", "İz", "Mr.", "U.S.", "ǅ", "co-", "&amp;"])
def test_folding_twice_changes_nothing(word):
    assert fold(fold(word)) == fold(word)


def test_a_parser_keeps_its_norms(blank, jsonl):
    [doc] = mwe.read(jsonl(["<i>Don't</i> govern-\nment"]), blank)
    assert [token.norm_ for token in doc] == ["<i>", "do", "not", "</i>", "government"]


def test_a_nul_in_a_target_is_refused(jsonl):
    with pytest.raises(mwe.MweError, match="has a NUL character"):
        mwe.trace(jsonl([{"text": "red tape", "date": 1990}]), targets="red\0 tape")
