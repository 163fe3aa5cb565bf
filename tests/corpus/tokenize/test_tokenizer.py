import random
import re
import string

import pytest
import spacy

from mwe_components.annotations import Document
from mwe_components.corpus.formats.rows import Text
from mwe_components.corpus.tokenize import chunks
from mwe_components.corpus.tokenize.batches import Batch
from mwe_components.corpus.tokenize.chunks import ChunkTokenizer
from mwe_components.corpus.tokenize.outlines import LANGUAGES
from mwe_components.corpus.tokenize.splitting import bounded, tokenize
from mwe_components.corpus.tokenize.typography import edits_for

GLUE = [" ", " ", " ", " ", "", "", "", "\n", "  ", "\n\n", " \n", "\t", "\xa0", " \u2003", "\x1f"]
MARKUP = [
    "<b>",
    "</i>",
    '<a href="a b">',
    "<br />",
    "&nbsp;",
    "&amp;",
    "[1]",
    "²",
    "\u200b",
    "\xad",
]
PIECES = [*MARKUP, "govern-", "ment", "—", "ST.", "e\u0301", "😀", "www.a.b"]
PIECES += [*".,:;()-'\"!?/8<>*_=oOvVDPpsx3\x00", "...", "Africa", "can't", "e.g.", "é", "1.5km"]


def odd_texts(nlp, count):
    """Mix special cases, halves of special cases and punctuation with every kind of white space."""
    rng = random.Random(0)
    rules = [rule for rule in nlp.tokenizer.rules if not rule.isalpha()]

    def piece():
        rule = rng.choice(rules)
        cut = rng.randrange(len(rule))
        return rng.choice([rule, f"{rule[:cut]} {rule[cut:]}", *rng.sample(PIECES, 3)])

    return [
        "".join(rng.choice(GLUE) + piece() for _ in range(rng.randrange(9))) + rng.choice(GLUE)
        for _ in range(count)
    ]


def assert_same_as_spacy(nlp, fast, texts):
    tokens = fast(Batch.of([Text(text, Document()) for text in texts]), nlp.lang)
    found = list(zip(tokens.orth.to_list(), tokens.spaces, tokens.sentence_starts, strict=True))
    for text, start, end in zip(texts, tokens.bounds, tokens.bounds[1:], strict=False):
        doc = tokenize(nlp.tokenizer, text)
        assert [each[:2] for each in found[start:end]] == [
            (t.text, t.whitespace_ == " ") for t in doc
        ]
        if not list(edits_for(text, nlp.lang, nlp.tokenizer.rules)):
            assert found[start:end] == [
                (t.text, t.whitespace_ == " ", t.is_sent_start) for t in nlp(text)
            ]
    assert tokens.texts(tokens.bounds[:-1], tokens.bounds[1:]).to_pylist() == texts


@pytest.mark.parametrize("lang", ["en", "es", "hu", "de"])
def test_tokens_are_those_of_one_text_and_without_edits_spacys_own(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("sentencizer")
    fast, texts = ChunkTokenizer(nlp.tokenizer, is_stock=True), odd_texts(nlp, 4000)
    assert_same_as_spacy(nlp, fast, texts[:2000])
    assert_same_as_spacy(nlp, fast, texts[1000:])


@pytest.mark.parametrize("lang", LANGUAGES)
def test_outlines_change_no_token(lang):
    nlp, rng = spacy.blank(lang), random.Random(0)
    words = sorted([*nlp.Defaults.stop_words, *nlp.tokenizer.rules])
    words += ["tape", "Rope", "UNO", "mbar", "com"]
    words += ["".join(rng.choices(string.ascii_lowercase, k=4)) for _ in range(300)]
    words += ["".join(rng.choices("aaaB", k=rng.choice([5, 9, 30, 70]))) for _ in range(300)]
    marks = [*".,:;-'’/()\"$%5", "'s", "--", "...", "é", "ß", "’n", "", " ", " ", " "]
    pieces = (
        rng.choice(marks) + rng.choice([str, str.title])(rng.choice(words)) for _ in range(9000)
    )
    batch = Batch.of([Text("".join(pieces), Document())])
    plain, outlined = (ChunkTokenizer(nlp.tokenizer, is_stock=each) for each in (False, True))
    assert outlined(batch, lang).orth.to_list() == plain(batch, lang).orth.to_list()


def test_a_full_cache_starts_again(blank, monkeypatch):
    monkeypatch.setattr(chunks, "_CHUNKS_REMEMBERED", 2)
    blank.add_pipe("sentencizer")
    fast = ChunkTokenizer(blank.tokenizer)
    for texts in (["One, two, three."], ["", " "], [""], ["Three isn't one."]):
        assert_same_as_spacy(blank, fast, texts)


@pytest.mark.parametrize("lang", ["en", "fr", "de", "hu", "el", "ru", "id", "ca", "ar", "xx"])
def test_the_ascii_rules_split_ascii_alike(lang):
    rng, model = random.Random(0), spacy.blank(lang).tokenizer
    pieces = [*string.printable, "km", "US$", "Rp", "-nya", "l'", "..", "'s", "www.a.org"]
    text = " ".join("".join(rng.choices(pieces, k=rng.randint(1, 6))) for _ in range(5000))
    quick = bounded(model, model.vocab, model.rules, ascii=True)
    assert quick.infix_finditer != model.infix_finditer
    assert [token.text for token in quick(text)] == [token.text for token in model(text)]


@pytest.mark.parametrize(
    "rule", [r"\\u0141$", r"(?i)\u212a$", r"[\u0041-\u0141]$", "[x-\U0001f600]$"]
)
def test_a_users_odd_rule_keeps_its_meaning(blank, rule):
    blank.tokenizer.suffix_search = re.compile(rule).search
    blank.add_pipe("sentencizer")
    assert_same_as_spacy(blank, ChunkTokenizer(blank.tokenizer), [r"1\u0141 2k 3A 4y"])
