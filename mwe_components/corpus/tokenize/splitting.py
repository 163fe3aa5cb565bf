"""spaCy's tokenisation, made safe for decomposed accents and for very long runs and texts."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from unicodedata import is_normalized, normalize

import numpy as np
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...arrays import bounds_of
from ...spacy_layouts.tokenizer_rules import for_ascii
from ..files.limits import SPLIT_CHARACTERS

PASSAGE_CHARACTERS = 100_000

_LONG_RUN = re.compile(rf"(?<!\S)\S{{{SPLIT_CHARACTERS + 1}}}")
# Where a passage may end, best first: after a paragraph, a sentence or a word.
_ENDS = [re.compile(rf"(?s:.*){end}(?=\S)") for end in (r"\n\r?\n", r"[.!?。]\s", r"\s")]


def tokenize(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    """Tokenise one text."""
    if type(tokenizer) is not Tokenizer:
        return tokenizer(text)
    return split_composed(_bounded_twin(tokenizer) if _LONG_RUN.search(text) else tokenizer, text)


def bounded(model: Tokenizer, vocab: Vocab, rules: dict, *, ascii: bool = False) -> Tokenizer:
    """Copy a tokenizer, so that it leaves a very long run of characters whole.

    With `ascii`, the copy is quicker, and is right for ASCII text only.
    """
    matches = model.token_match

    def stays_whole(run: str) -> bool:
        return len(run) > SPLIT_CHARACTERS or bool(matches and matches(run))

    affixes = [model.prefix_search, model.suffix_search, model.infix_finditer]
    prefix, suffix, infix = map(for_ascii, affixes) if ascii else affixes
    return Tokenizer(
        vocab, rules, prefix, suffix, infix, stays_whole, model.url_match, model.faster_heuristics
    )


@lru_cache(4)
def _bounded_twin(model: Tokenizer) -> Tokenizer:
    return bounded(model, model.vocab, model.rules)


def split_composed(tokenizer: Tokenizer, text: str) -> Doc:
    """Split a text where its composed form splits. spaCy's rules take an accent for no letter."""
    if is_normalized("NFC", text):
        return tokenizer(text)
    doc = tokenizer(normalize("NFC", text))
    # Both forms have the same decomposition, so lengths in that line them up.
    ends = bounds_of([len(normalize("NFD", token.text_with_ws)) for token in doc])
    cuts = np.searchsorted(bounds_of([len(normalize("NFD", char)) for char in text]), ends)
    spaces = [bool(token.whitespace_) for token in doc]
    pieces = zip(pairwise(cuts.tolist()), spaces, strict=True)
    kept = [(text[a : b - space], space) for (a, b), space in pieces if a < b - space]
    if sum(len(word) + space for word, space in kept) != len(text):  # a cut inside a character
        return tokenizer(text)
    return Doc(doc.vocab, [word for word, _ in kept], [space for _, space in kept])


def passages(text: str) -> list[str]:
    """Cut a text into stretches that a parser can hold in memory."""
    cuts = [0]
    while len(text) - cuts[-1] > PASSAGE_CHARACTERS:
        first, last = cuts[-1] + PASSAGE_CHARACTERS // 2, cuts[-1] + PASSAGE_CHARACTERS
        found = next(filter(None, (end.match(text, first, last) for end in _ENDS)), None)
        cuts.append(found.end() if found else last)
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]
