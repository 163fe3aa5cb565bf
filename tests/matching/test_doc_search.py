"""The quick search of one Doc finds just what the array code does."""

import random

import pytest
import spacy
from spacy.tokens import Doc

from mwe_components.matching.doc_search import DocSearch
from mwe_components.pipeline.component import Component

TOKENS = ["a", "A", "b", "c", "ſo", "so", "Straße"] * 4 + ["STRASSE"]
TOKENS += ["-", ".", ",", "!", "\n", "\n\n", "*", "<b>", "<p>", "[1]", "'s", "$"]
TARGETS = [
    ["a b", "a b c", "b", "so a", "A-c", "straße a", "b's c"],
    ["a (b) c", "(a) so b", "a|b so", "a , b", "c. a", "c . . a", "b !"],
    ["$ a", ", b", "a - b", "a * b", "b c"],
]


def described(doc):
    return [
        (
            s.start,
            s.end,
            s.label_,
            s.kb_id_,
            s.id_,
            [t.i for t in s._.mwe_members],
            s._.mwe_context.text,
        )
        for s in doc.spans["mwe_ngrams"]
    ]


@pytest.mark.parametrize("targets", TARGETS)
@pytest.mark.parametrize(("lang", "window"), [("en", 5), ("de", 2)])
def test_it_equals_the_array_code(targets, lang, window):
    nlp, rng = spacy.blank(lang), random.Random(0)
    component = nlp.add_pipe("mwe_ngrams", config={"targets": targets, "window": window})
    search, answered = DocSearch(component.finder, lang), 0
    for size in [*rng.choices(range(12), k=1200), 500, 900, 500]:
        tokens = rng.choices(TOKENS if size < 500 else TOKENS[:7] * 3 + TOKENS[-12:], k=size)
        spaces = rng.choices([True, False], k=size)
        starts = rng.choices(
            [None, True, False], rng.choice([(1, 0, 0), (0, 1, 5), (5, 1, 1)]), k=size
        )
        quick, slow = (Doc(nlp.vocab, tokens, spaces, sent_starts=starts) for _ in range(2))
        Component.annotate(component, [slow])
        assert described(component(quick)) == described(slow), (tokens, spaces, starts)
        answered += bool(search(quick))
    assert answered > 10
