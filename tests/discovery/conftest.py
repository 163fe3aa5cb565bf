import random

import pytest

import mwe_components as mwe


@pytest.fixture
def prose():
    """Make a sentence around a phrase, of made-up words and English function words."""
    rng = random.Random(0)
    words = ["".join(rng.choices("bdfgklmnp", k=7)) for _ in range(400)]

    def side():
        return [word for _ in range(3) for word in (rng.choice(words), rng.choice(links))]

    links = ["of", "the", "and", "in", "a", "with"]
    return lambda phrase="": " ".join(filter(None, [*side(), phrase, *side()[::-1]])) + "."


@pytest.fixture
def discovered(jsonl):
    return lambda rows, **options: mwe.discover(jsonl(rows), jobs=1, **options)
