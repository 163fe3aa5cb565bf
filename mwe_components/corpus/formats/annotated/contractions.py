"""CoNLL-U's multiword tokens, such as "zum" for "zu dem", which keep their written form."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....arrays import ranges, run_starts
from ....matching.column import Column
from ....matching.tokens import Tokens


class Contraction(NamedTuple):
    """The words `first` to `last` are written as `form`, which they do not spell."""

    first: int
    last: int
    form: str


def contracted(tokens: Tokens, contractions: Sequence[Contraction]) -> Tokens:
    """Make one token of each contraction. It has the annotation of its highest word."""
    if not contractions:
        return tokens
    *bounds, forms = zip(*contractions, strict=True)
    firsts, lasts = np.array(bounds)
    opens = np.ones(len(tokens), bool)
    opens[ranges(firsts + 1, lasts - firsts)] = False
    numbers, starts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    own, heads = np.arange(len(tokens)), tokens.heads
    dependent = (numbers[heads] == numbers) & (heads != own)
    highest = np.lexsort((dependent, numbers))[run_starts(numbers)]

    strings = {name: column[highest] for name, column in tokens.strings.items()}
    strings["ORTH"] = strings["ORTH"].put(np.isin(starts, firsts), Column.of(forms))
    attributes = {"SENT_START": tokens.numbers["SENT_START"][starts]}
    if "HEAD" in tokens.numbers:
        attributes["HEAD"] = numbers[heads[highest]] - numbers[highest]
    places = numbers[list(tokens.source_lines)].tolist()
    return replace(
        tokens,
        bounds=starts.searchsorted(tokens.bounds),
        spaces=tokens.spaces[np.append(starts[1:], len(tokens)) - 1],
        strings=strings,
        numbers=attributes,
        source_lines=dict(zip(places, tokens.source_lines.values(), strict=True)),
    )
