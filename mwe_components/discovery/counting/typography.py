"""What capitals and punctuation show: names, and the furniture of transcripts."""

import numpy as np

from ...arrays import Bools
from ...matching.words import Words

_OPENERS = frozenset("([{（［【")
_LABEL_ENDS = frozenset(":.：")
_LABEL_WORDS = 3


def typography(words: Words) -> dict[str, Bools]:
    """Find the words with a capital, and the runs of words that are a transcript's furniture.

    Such a run follows an opening bracket, or is a label: a few words that open a sentence and
    end at a colon or a full stop.
    """
    orth, is_word = words.tokens.orth, words.is_word
    follows = np.roll(words.linked, 1)
    starts = np.flatnonzero(~(follows & is_word & np.roll(is_word, 1)))
    lengths = np.diff(starts, append=len(words))
    ends = starts + lengths
    before, after = (orth[words.index.take(at, mode="wrap")] for at in (starts - 1, ends))
    opened = before.isin(_OPENERS)
    opened[starts.searchsorted(words.bounds[words.bounds < len(words)])] = False
    label = ~follows[starts] & (lengths <= _LABEL_WORDS) & words.linked[ends - 1]
    capitals = np.strings.isupper(np.array(orth.values, "U1"))
    return {
        "capitals": capitals.take(orth.codes).take(words.index),
        "furniture": np.repeat(opened | label & after.isin(_LABEL_ENDS), lengths),
    }
