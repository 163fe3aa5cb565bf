"""Hiding the letters that make no difference to a tokenizer, so that many chunks look alike.

spaCy splits "(tape)," just as it splits "(string),": its rules name a few words, and otherwise ask
only what kind a character is. Both have the outline "(qqqq),".
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.tokenizer import Tokenizer

from ...arrays import Bools
from ...arrays.arrow import bytes_of, flags, strings_of
from ...matching.spelling import LINE_END_BREAK

# The tests show that outlines are safe for these. Other languages' rules name parts of words.
LANGUAGES = ("en", "de", "nl", "es", "pt", "cs", "xx")
_SHORTEST_HIDDEN = 3  # letters
_LONGEST_RUN = 4  # of one letter. Portuguese counts up to three before a dollar sign
_LONGEST_SHORTENED = 60  # bytes. In a longer chunk, the rule for web addresses counts the letters
# In a chunk with markup, a separate accent, a broken word or an address, every letter matters.
_KEPT_WHOLE = rf"[<&\pM\x{{200b}}]|{LINE_END_BREAK}\pL|https?:|www\."


def named_words(tokenizer: Tokenizer) -> pa.Array:
    """List the runs of letters that a tokenizer's rules name."""
    searches = [tokenizer.prefix_search, tokenizer.suffix_search, tokenizer.infix_finditer]
    patterns = [search.__self__.pattern for search in searches]
    text = " ".join([*patterns, *(tokenizer.rules or ())])
    return pa.array(set(re.findall("[A-Za-z]+", f"{text} {text.upper()}")), pa.large_string())


def outlines(chunks: pa.Array, named: pa.Array) -> tuple[pa.Array, Bools]:
    """Write q or Q for the ASCII letters of the words that are not `named`, and shorten their runs.

    Also tell which of the chunks' bytes the outlines still have.
    """
    data, bounds = bytes_of(chunks)
    is_letter = np.append((data | 32) - 97 < 26, False)  # bytes wrap round below 0
    cuts = np.diff(is_letter, prepend=False)
    cuts[bounds] = True
    edges = np.flatnonzero(cuts)
    starts, lengths = edges[:-1], np.diff(edges)
    hidden = is_letter[starts] & (lengths >= _SHORTEST_HIDDEN)
    hidden &= ~flags(pc.is_in(strings_of(data, edges), named))
    owners = bounds.searchsorted(starts, "right") - 1
    hidden &= ~flags(pc.match_substring_regex(chunks, _KEPT_WHOLE))[owners]
    masked = np.where(np.repeat(hidden, lengths), data & 32 | ord("Q"), data)  # 32 marks lower case

    # Drop the hidden letters that would make a run of q or Q longer than `_LONGEST_RUN`.
    shortened = np.repeat(hidden & (np.diff(bounds) <= _LONGEST_SHORTENED)[owners], lengths)
    repeats = shortened & ~cuts[:-1] & (masked == np.roll(masked, 1))
    kept = ~np.logical_and.reduce([np.roll(repeats, back) for back in range(_LONGEST_RUN)])
    return strings_of(masked[kept], np.flatnonzero(kept).searchsorted(bounds)), kept
