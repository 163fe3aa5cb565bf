"""Evidence from capitals, hyphens and line breaks: names, compounds, labels and running heads."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Ints, ranges
from ...arrays.arrow import among, flags, with_rows
from ...matching.lexicon import Kind, stop_words
from ...matching.spelling import visible
from ...matching.words import GLUE, Words

_OPENERS = "([{（［【"
_LABEL_ENDS = ":.："
_LABEL_WORDS = 3
_LONGEST_HEAD = 10  # words and punctuation


def typography(words: Words, starts: Bools) -> dict[str, Any]:
    """Describe each position, given where bigrams start.

    It is `written` as one of the `spellings`, which is `styled` if it is not the folded word, and
    `titled` if only its first letter is a capital. It is `attached` to the next word by a hyphen or
    an apostrophe.
    """
    tokens = words.tokens
    spellings = pa.array(tokens.orth.values, pa.large_string())
    odd = ~flags(pc.ascii_is_alnum(spellings))
    spellings = with_rows(spellings, odd, map(visible, spellings.filter(odd).to_pylist()))
    folded = tokens.types.forms.to_arrow()
    written = tokens.orth.codes.take(words.index).astype(np.intp)

    def matching(pattern: str) -> Bools:
        return flags(pc.match_substring_regex(spellings, pattern))

    # One look-up gives all these kinds, as bits.
    kinds = [
        flags(pc.not_equal(spellings, folded)),
        matching(r"^\p{Lu}"),
        matching(r"^\p{Lu}{2,}$"),
        matching(r"^\p{Lu}\p{Ll}*$"),
        matching("['’]"),
        matching(r"^[\p{Ll}\p{Lo}]") & ~among(folded, stop_words(tokens.lang)),
    ]
    bits = np.packbits(kinds, axis=0, bitorder="little")[0].take(written)
    styled, capitals, shouted, titled, elided, lower = (
        (bits & 1 << n) > 0 for n in range(len(kinds))
    )
    joined = (words.glue == GLUE.index("")) & (elided | np.roll(elided, -1))
    furniture = _labels(words, starts, written, spellings) | (shouted & np.roll(shouted, -1))
    spaces = np.flatnonzero((tokens.kinds == Kind.SPACE) | (tokens.kinds == Kind.BLANK_LINE))
    breaks = spaces[matching(r"[\r\n]")[tokens.orth.codes[spaces]]]
    furniture[_heads(words, words.position_of(breaks), lower)] = True
    return {
        "spellings": spellings,
        "written": written.astype(np.min_scalar_type(len(spellings))),
        "styled": styled,
        "capitals": capitals,
        "titled": titled,
        "glue": words.glue,
        "attached": starts & (joined | (words.glue == GLUE.index("-"))),
        "furniture": furniture,
    }


def _labels(words: Words, starts: Bools, written: Ints, spellings: pa.Array) -> Bools:
    """Find the stage directions and speaker labels of transcripts.

    Those are runs of words that follow an opening bracket, or a few words that open a sentence and
    end at a colon or a full stop.
    """
    firsts = np.flatnonzero(~np.roll(starts, 1))
    lengths = np.diff(firsts, append=len(words))
    ends = firsts + lengths
    opened = among(spellings, _OPENERS)[written.take(firsts - 1, mode="wrap")]
    opened[firsts.searchsorted(words.bounds[words.bounds < len(words)])] = False
    label = ~words.linked[firsts - 1] & (lengths <= _LABEL_WORDS) & words.linked[ends - 1]
    label &= among(spellings, _LABEL_ENDS)[written.take(ends, mode="wrap")]
    return np.repeat(opened | label, lengths)


def _heads(words: Words, breaks: Ints, lower: Bools) -> Ints:
    """List the positions in running heads: short lines with no content word in lower case.

    `breaks` has the positions that follow a line break.
    """
    lines = np.union1d(breaks, words.bounds)
    starts, lengths = lines[:-1], np.diff(lines)
    short = (lengths <= _LONGEST_HEAD) & ~np.isin(lines[1:], words.bounds)
    positions = ranges(starts[short], lengths[short])
    line = np.repeat(np.arange(short.sum()), lengths[short])
    return positions[np.bincount(line, lower[positions])[line] == 0]
