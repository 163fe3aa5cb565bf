"""Describing each usage for the report: its usual phrase, and its syntactic role."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...matching.column import Column
from ...matching.lexicon import CONTENT, EDGE
from ..context.contexts import Contexts
from ..features import ROLES, Syntax

_MAJORITY = 0.6  # of a usage's lines
_MOST_ELSEWHERE = 0.25  # of the other lines, which may have the same longer phrase
_ARTICLE_SHARE = 0.8  # of a function word's uses, in which a content word follows
_LONGEST_EXTENSION = 3  # words on each side


@dataclass(frozen=True)
class Portrait:
    """`phrase` is the expression as this usage writes it, with any words that belong to it there.

    `role` is one of `ROLES`, if most lines agree. `unit` is their mean probability of being a
    lexical unit. Only an encoder with probes gives those two.
    """

    phrase: str
    role: str | None = None
    unit: float = np.nan


def portrait(
    contexts: Contexts, words: Column, syntax: Syntax | None, own: Floats, others: Floats
) -> Portrait:
    """Describe a usage, given each occurrence's weight in it and in the others."""
    phrase = _phrase(contexts, words, own, others)
    if syntax is None:
        return Portrait(phrase)
    total = max(own.sum(), 1e-9)
    shares = np.bincount(syntax.role, own, len(ROLES)) / total
    role = ROLES[shares.argmax()] if shares.max() >= _MAJORITY else None
    return Portrait(phrase, role, float(own @ syntax.unit / total))


def _phrase(contexts: Contexts, words: Column, own: Floats, others: Floats) -> str:
    """Return the commonest text of the longer phrase, if that sets the usage apart."""
    first, last = contexts.extents
    codes = np.where(contexts.classes.isin({EDGE}), -1, words.codes)
    agreeing, after = _grow(contexts, codes, own, np.ones(len(contexts), bool), 1)
    agreeing, before = _grow(contexts, codes, own, agreeing, -1)
    if others[agreeing].sum() >= _MOST_ELSEWHERE * others.sum():
        agreeing, before, after = np.ones(len(contexts), bool), 0, 0

    written, glue = contexts.tokens["word"].to_list(), contexts.tokens["glue"].to_list()
    texts: Counter[str] = Counter()
    for row in np.flatnonzero(agreeing).tolist():
        start, end = first[row] - before, last[row] + after
        text = "".join(map(str.__add__, written[start:end], glue[start:end])) + written[end]
        # A capital after punctuation may only mark the start of a sentence.
        opens = contexts.reach[row, 0] == before or codes[start - 1] < 0
        texts[text] += (own[row] + 1e-3) * (1e-6 if opens and text[0].isupper() else 1)
    return texts.most_common(1)[0][0]


def _grow(
    contexts: Contexts, codes: Ints, own: Floats, agreeing: Bools, step: int
) -> tuple[Bools, int]:
    """Add words on one side while most lines agree. Return those lines, and the number of words.

    A phrase does not start or end with a word that only leads up to a content word, as "the" does.
    """
    is_content, side = contexts.classes.isin({CONTENT}), int(step > 0)
    sharing, grown = agreeing, 0
    for distance in range(1, _LONGEST_EXTENSION + 1):
        outer = (contexts.extents[side] + step * distance).clip(0, len(codes) - 1)
        present = sharing & (contexts.reach[:, side] >= distance) & (codes[outer] >= 0)
        sharing = present & (
            codes[outer] == np.bincount(codes[outer[present]], own[present], 1).argmax()
        )
        if not sharing.any() or own[sharing].sum() < _MAJORITY * own.sum():
            break
        leading = own[sharing & is_content.take(outer + 1, mode="clip")].sum()
        if is_content[outer[sharing.argmax()]] or leading < _ARTICLE_SHARE * own[sharing].sum():
            agreeing, grown = sharing, distance
    return agreeing, grown
