"""Hiding the letters that make no difference to a tokenizer, so that many chunks look alike.

spaCy splits "(tape)," just as it splits "(rope),": its rules name a few words, and otherwise ask
only what kind a character is. Both have the outline "(qqqq),".
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.tokenizer import Tokenizer

from ...arrays import ranges
from ...arrays.arrow import bytes_of, flags, strings_of
from ...matching.spelling import LINE_END_BREAK

# The tests show that it holds for these. Other languages' rules name letters, or parts of words.
LANGUAGES = ("en", "de", "nl", "es", "pt", "cs", "xx")
_SHORTEST_HIDDEN = 3  # letters
# Markup, separate accents and broken words are read letter by letter.
_READ_CLOSELY = rf"[<&\pM\x{{200b}}]|{LINE_END_BREAK}\pL|https?:|www\."


def named_words(tokenizer: Tokenizer) -> pa.Array:
    """List the runs of letters that a tokenizer's rules name."""
    searches = [tokenizer.prefix_search, tokenizer.suffix_search, tokenizer.infix_finditer]
    patterns = [search.__self__.pattern for search in searches]
    text = " ".join([*patterns, *(tokenizer.rules or ())])
    return pa.array(set(re.findall("[A-Za-z]+", f"{text} {text.upper()}")), pa.large_string())


def outlines(chunks: pa.Array, named: pa.Array) -> pa.Array:
    """Write q or Q for each ASCII letter of the words that are not `named`."""
    data, bounds = bytes_of(chunks)
    is_letter = np.append((data | 32) - 97 < 26, False)  # bytes wrap round below 0
    cuts = np.diff(is_letter, prepend=False)
    cuts[bounds] = True
    edges = np.flatnonzero(cuts)
    starts, lengths = edges[:-1], np.diff(edges)
    hidden = is_letter[starts] & (lengths >= _SHORTEST_HIDDEN)
    hidden &= ~flags(pc.is_in(strings_of(data, edges), named))
    owners = bounds.searchsorted(starts, "right") - 1
    hidden &= ~flags(pc.match_substring_regex(chunks, _READ_CLOSELY))[owners]
    places, masked = ranges(starts[hidden], lengths[hidden]), data.copy()
    masked[places] = np.where(data[places] >= ord("a"), ord("q"), ord("Q"))
    return strings_of(masked, bounds)
