"""Each shortcut through spaCy's private layouts against spaCy's public interface."""

import io
import re
from itertools import pairwise

import numpy as np
import pytest
import spacy
import srsly
from isal import isal_zlib
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc, DocBin, Span

from mwe_components.spacy_layouts import docbin, spans, tokenizer_rules


def changed(what, module):
    return f"spaCy {spacy.__version__} has changed {what}. Update {module.__name__}."


@pytest.fixture
def doc(blank):
    doc = blank("Cut the red tape.")
    doc.spans["found"] = [Span(doc, 2, 4, "idiom", kb_id="red tape", span_id="found")]
    doc.user_data["year"] = 1950
    return doc


def records(doc):
    rows = [[getattr(span, name) for name in spans.SPAN_FIELDS] for span in doc.spans["found"]]
    return np.array(rows, np.uint64)


def test_span_records(doc):
    written = spans.span_groups_bytes({"found": records(doc)})
    assert written == doc.spans.to_bytes(), changed("how it serialises spans", spans)


def test_extension_keys(blank):
    doc = blank("red tape")
    for kind, owner in (Doc, doc), (Span, doc[1:]):
        kind.set_extension("probe", default=None)
        owner._.probe = 1
        kind.remove_extension("probe")
    keys = [spans.extension_key("probe"), spans.extension_key("probe", 4, 8)]
    assert list(doc.user_data) == keys, changed("the keys of extension values", spans)
    assert [spans.extension_at(key) for key in [*keys, "probe", ("a", "b")]] == [
        ("probe", None, None),
        ("probe", 4, 8),
        None,
        None,
    ]


def test_docbin_fields(doc):
    theirs = DocBin(["LEMMA", "SENT_START"], store_user_data=True, docs=[doc, doc]).to_bytes()
    ours = docbin.Contents.from_bytes(theirs).to_bytes()
    fields = [srsly.msgpack_loads(isal_zlib.decompress(data)) for data in (ours, theirs)]
    assert fields[0] == fields[1], changed("the fields of a DocBin", docbin)


def test_docbins_that_are_joined_or_have_a_field_of_ours(doc):
    contents = docbin.Contents.from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
    docbin.write_joined([contents.fields(), contents.fields()], joined := io.BytesIO())
    assert docbin.own_field_of(contents.to_bytes(b"ours")) == b"ours"
    assert docbin.own_field_of(contents.to_bytes()) is None
    for data, count in (contents.to_bytes(b"ours"), 1), (joined.getvalue(), 2):
        docs = DocBin().from_bytes(data).get_docs(doc.vocab)
        read = [(each.text, each.spans["found"][0].text, each.user_data) for each in docs]
        expected = [(doc.text, "red tape", {"year": 1950})] * count
        assert read == expected, changed("how it reads a DocBin", docbin)


@pytest.mark.parametrize("name", ["prefix_search", "suffix_search", "infix_finditer"])
def test_affix_rules_are_plain_regular_expressions(blank, name):
    rule = getattr(blank.tokenizer, name)
    shortened = tokenizer_rules.for_ascii(rule)
    message = changed("the form of its affix rules", tokenizer_rules)
    assert isinstance(getattr(rule, "__self__", None), re.Pattern), message
    assert len(shortened.__self__.pattern) < len(rule.__self__.pattern), message


def test_special_cases_are_matched_on_the_tokens_of_the_affix_rules(blank):
    affixes = {"suffix_search": re.compile(r"[.!]$").search}
    plain = Tokenizer(blank.vocab, {}, **affixes)
    full = Tokenizer(blank.vocab, {"ab.!": [{"ORTH": "ab.!"}]}, **affixes)
    tokens = [token.text for token in full("ab.!!")]
    assert tokens == ["ab.!", "!"], changed("how it applies special cases", tokenizer_rules)
    lefts, rights, table = tokenizer_rules.special_case_joints(plain, full)
    assert all(table[lefts[left], rights[right]] for left, right in pairwise("b.!"))
    assert not table[lefts["b"], rights["!"]]
