import pytest

from mwe_components.matching.pairs import find_pairs
from mwe_components.matching.patterns import PATTERNS


@pytest.mark.parametrize(
    ("pattern", "sentence", "pairs"),
    [
        ("verb-obj", "Break/break/VERB/0/ROOT the/the/DET/3/det ice/ice/NOUN/1/obj", ["break ice"]),
        ("verb-obj", "Ice/ice/NOUN/2/nsubjpass broken/break/VERB/0/ROOT", ["break ice"]),
        ("verb-obj", "Ice/ice/NOUN/2/nsubj:pass broken/break/VERB/0/ROOT", ["break ice"]),
        ("verb-obj", "Ice/ice/NOUN/2/nsubj broke/break/VERB/0/ROOT", []),
        (
            "verb-obj",
            "cut/cut/VERB/0/ROOT taxes/tax/NOUN/1/dobj costs/cost/NOUN/2/conj jobs/job/NOUN/3/conj",
            ["cut tax", "cut cost", "cut job"],
        ),
        ("verb-particle", "gave/give/VERB/0/ROOT it/it/PRON/1/obj up/up/ADP/1/prt", ["give up"]),
        ("verb-particle", "el/el/ADV/2/compound:preverb megy/megy/VERB/0/ROOT", ["megy el"]),
        ("verb-obj", "részt/rész/NOUN/2/obj:lvc vesz/vesz/VERB/0/ROOT", ["vesz rész"]),
        ("adj-noun", "Cold/cold/ADJ/2/amod wars/war/NOUN/0/ROOT", ["cold war"]),
        ("adj-noun", "cold/cold/ADJ/3/amod ,/,/PUNCT/3/punct war/war/NOUN/0/ROOT", []),
        ("noun-noun", "tax/tax/NOUN/2/compound cuts/cut/NOUN/0/ROOT", ["tax cut"]),
    ],
)
def test_patterns(parsed, words_of, pattern, sentence, pairs):
    found = find_pairs(words_of(parsed(sentence)), [PATTERNS[pattern]])
    assert found.expressions.to_list() == pairs
