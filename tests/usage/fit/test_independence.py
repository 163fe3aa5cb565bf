import numpy as np
import pytest

from mwe_components.matching.targets import TargetFinder
from mwe_components.usage.context.contexts import Contexts
from mwe_components.usage.fit.independence import in_headings, originals


@pytest.fixture
def matches(blank, words_of):
    return lambda *texts: TargetFinder.compile(["red tape"], [blank.tokenizer])(words_of(*texts))


@pytest.mark.parametrize(
    ("text", "is_heading"),
    [
        ("It ended.\n\nRed tape\n\nWe begin.", True),
        ("Cutting red tape in schools\r\nWe begin.", True),
        ("It ended.\nTHE WAR ON RED TAPE.\nWe begin.", True),
        ("It ended. Red tape: we begin.", True),
        ("It ended.\nThey cut red tape.\nWe begin.", False),
        ("It ended.\nThey cut red tape\nand went home.", False),
        ("They said that they\nwould cut red tape\nIn France.", False),
        ("cut the red tape now", False),
    ],
)
def test_headings(matches, text, is_heading):
    assert in_headings(matches(text)).tolist() == [is_heading]


def test_one_of_each_set_of_copies_counts(matches):
    words = ["old", "new", "thin", "wide", "cheap", "long"]
    others = [f"They saw {word} red tape." for word in words]
    advert = "Ribbon sale: buy red tape today, only {} shillings a roll!"
    copies = [advert.format("two"), advert.format("six"), "Buy red tape!", "BUY red tape."]
    contexts = Contexts.around(matches(*others, *copies), 10)
    kept = originals(contexts, np.array([0, 0, 0, 0, 0, 0, 2, 1, 1, 2]))
    assert kept.tolist() == [True] * 6 + [False, True, True, False]
    assert originals(contexts[np.arange(6, 10)], np.zeros(4)).all()  # these are all formulas
