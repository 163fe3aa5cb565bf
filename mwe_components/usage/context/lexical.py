"""The context models that need only the words: the paper's, and `lexical`."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from ...arrays import Bools, Floats
from ...matching.column import Column
from ...matching.lexicon import CONTENT, EDGE, lemmatizer
from ...matching.spelling import TYPES_REMEMBERED, fold
from ...semantics.embedding import principal_axes, unit
from ...settings import TraceSettings
from ..features import Bag, ContextModel, Features, points_of
from .contexts import Contexts

# Brings the distances between frames to the scale of `min_effect`.
_FRAME_SCALE = 0.56
_TOPICS = 10
_BLIND_SPOT = "This method cannot tell a new sense in an old construction from a new topic."


def paper_features(contexts: Contexts, settings: TraceSettings) -> Features:
    """The tokens around the expression, with case and punctuation kept."""
    around = contexts.distances > 0
    words = contexts.tokens["word"][around]
    return Features({"word": Bag(contexts.rows[around], words, smoothing=0.7)})


def lexical_features(contexts: Contexts, settings: TraceSettings) -> Features:
    """The expression's form and frame, and the content words near it and further off."""
    every = np.arange(len(contexts))
    bags = {"form": Bag(every, contexts.occurrences["form"])}
    for side, classes, neighbours in zip(
        ("left", "right"), frame(contexts), _neighbours(contexts), strict=True
    ):
        bags[side] = Bag(every, classes, 0.8)
        bags[f"{side} kind"] = Bag(every, classes.map(_kind), 0.3)
        if "tag" in contexts.tokens:
            rows = np.flatnonzero(classes.isin({CONTENT}))
            bags[f"{side} tag"] = Bag(rows, contexts.tokens["tag"][neighbours[rows]], 0.5)
    if "relation" in contexts.occurrences:
        bags["relation"] = Bag(every, contexts.occurrences["relation"], 0.5)

    def topical(values: Column, chosen: Bools, weight: float) -> Bag:
        chosen = chosen & (contexts.distances > 0)
        return Bag(contexts.rows[chosen], values[chosen], weight, 0.9, topical=True)

    classes, content = contexts.classes, contexts.content
    lemmas = contexts.tokens["word"].map(_stemmer(contexts.lang))
    bags["near"] = topical(lemmas, content & (contexts.distances <= 2), 0.6)
    bags["far"] = topical(lemmas, content, 0.75)
    bags["function"] = topical(classes, ~content & (contexts.distances <= 3), 0.225)
    return Features(bags)


def frame(contexts: Contexts) -> list[Column]:
    """Class the token on each side as an edge, a content word, or the function word that it is."""
    classes = Column.concat([contexts.classes, Column.filled(EDGE, 1)])
    sides = zip(contexts.at_edge.T, _neighbours(contexts), strict=True)
    return [classes[np.where(at_edge, -1, neighbours)] for at_edge, neighbours in sides]


def _frame_points(contexts: Contexts, features: Features) -> Floats:
    """Place occurrences by the word on each side, skipping punctuation, which is style."""
    classes, bags = contexts.classes, {}
    words = np.flatnonzero(~classes.isin({EDGE}) & (contexts.distances > 0))
    after = words > contexts.extents[1][contexts.rows[words]]
    for side, tokens in ("left", words[~after][::-1]), ("right", words[after]):
        rows, nearest = np.unique(contexts.rows[tokens], return_index=True)
        bags[side] = Bag(rows, classes[tokens[nearest]])
    return _FRAME_SCALE * points_of(contexts, Features(bags))


def _topic_points(contexts: Contexts) -> Floats:
    """Place occurrences by the main axes of their content words."""
    content = contexts.content
    lemmas = contexts.tokens["word"][content].compact().map(_stemmer(contexts.lang))
    topics = points_of(contexts, Features({"topic": Bag(contexts.rows[content], lemmas)}))
    topics -= topics.sum(axis=0) / max(len(topics), 1)
    return unit(topics @ principal_axes(topics, _TOPICS))


@cache
def _stemmer(lang: str) -> Callable[[str], str]:
    lemma_of = lemmatizer(lang)
    return lru_cache(TYPES_REMEMBERED)(lambda token: fold(lemma_of(fold(token, lang)), lang))


def _neighbours(contexts: Contexts) -> list[np.ndarray]:
    first, last = contexts.extents
    return [first - 1, last + 1]


def _kind(word_class: str) -> str:
    return word_class if word_class in (EDGE, CONTENT) else "FUNCTION"


LEXICAL = ContextModel(
    lexical_features, _frame_points, blind_spot=_BLIND_SPOT, blind_points=_topic_points
)
PAPER = ContextModel(
    paper_features,
    _frame_points,
    window=5,
    sample_size=None,
    exact=True,
    reads_annotation=False,
    blind_spot=_BLIND_SPOT,
    blind_points=_topic_points,
)
