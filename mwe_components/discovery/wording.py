"""The evidence that a candidate's own words give: their kind, their spelling and their edges."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays.arrow import flags, places_in
from .counting.bigram_lemmas import Lemmas
from .counting.counts import Counts
from .counting.streams import Streams
from .word_evidence import WordEvidence, solid_counts

# Shares of all words, as powers of ten, over which a word becomes an everyday one.
_EVERYDAY_EDGE, _EVERYDAY_WORD = (-3.3, -1.5), (-3.6, -2.6)


def pair_wording(streams: Streams, counts: Counts, of_verbs: bool) -> dict[str, Any]:
    """Describe typed pairs. Stop lists hold light verbs, so verb patterns skip them."""
    edge = streams.is_function_word[counts.words[:, 0]] & (not of_verbs)
    return _spelling(streams, counts) | {"function_edge": edge}


def ngram_wording(
    streams: Streams, counts: Counts, lemmas: Lemmas, known: WordEvidence, forms: pa.Array
) -> dict[str, Any]:
    """Describe n-grams. Each value but `letters` runs from 0 to 1."""
    words, own = counts.words.T, counts.survey.sums["count"]
    function, first, last = streams.is_function_word, words[0], words[-1]
    shares = np.log10(streams.counts.clip(1) / max(streams.counts.sum(), 1))
    everyday = np.interp(shares, _EVERYDAY_EDGE, [0, 1]) * function
    uninflected = places_in(lemmas.names, streams.vocabulary)[lemmas.of] == np.arange(len(shares))
    is_inflected = ~uninflected & ~function
    broken = np.interp(
        np.log10((solid_counts(streams, counts.words) + 0.1) / own), [0.5, 1.5], [0, 1]
    )
    hyphenated = flags(pc.match_substring(forms, "-"))  # the "e" of "e-commerce" is no debris
    return _spelling(streams, counts) | {
        "cut": counts.survey.sums["cut"] / own,
        "function_edge": function[first] | function[last],
        "function_words_only": function[words].all(axis=0),
        "everyday_edge": (everyday[first] + everyday[last]) / 2,
        "everyday_words": np.interp(shares, _EVERYDAY_WORD, [0, 1])[words].min(axis=0),
        "preposition": (known.preposition * (1 - everyday / 2))[first]
        * np.sqrt(own / streams.counts[words].min(axis=0)),
        "leaning": known.leaning[last],
        "inflected": is_inflected[first] | is_inflected[last],
        "foreign": known.foreign[words].max(axis=0),
        "debris": np.maximum(broken, known.debris[words].max(axis=0) * ~hyphenated),
    }


def _spelling(streams: Streams, counts: Counts) -> dict[str, Any]:
    words = counts.words.T
    function = streams.is_function_word[words]
    letters = pc.utf8_length(streams.vocabulary).to_numpy()
    symbols = flags(pc.match_substring_regex(streams.vocabulary, r"[^\pL\pM\p{Cf}'.· -]"))
    return {
        "letters": letters[words].mean(axis=0, where=~function | function.all(axis=0)),
        "symbols": symbols[words].any(axis=0),
    }
