"""spaCy's tokenisation, made safe for typography and for very long runs and texts."""

import re
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...arrays import bounds_of
from ...matching.notation import Tokenizers
from ...spacy_layouts.tokenizer_rules import for_ascii
from ..files.limits import SPLIT_CHARACTERS
from .typography import Edit, edits_for

PASSAGE_CHARACTERS = 100_000

_LONG_RUN = re.compile(rf"(?<!\S)\S{{{SPLIT_CHARACTERS + 1}}}")
# Where a passage may end, best first: after a paragraph, a sentence or a word.
_ENDS = [re.compile(rf"(?s:.*){end}(?=\S)") for end in (r"\n\r?\n", r"[.!?。]\s", r"\s")]


class TypographyTokenizer(Tokenizer):
    """spaCy's tokenizer for a saved pipeline, which splits a text just as `tokenize` does."""

    def __call__(self, text: str) -> Doc:
        """Tokenise one text."""
        return tokenize(self, text)

    @classmethod
    def like(cls, model: Tokenizer) -> "TypographyTokenizer":
        """Copy a tokenizer's rules."""
        affixes = model.prefix_search, model.suffix_search, model.infix_finditer
        return cls(model.vocab, model.rules, *affixes, model.token_match, model.url_match)


def has_rules(tokenizer: object) -> bool:
    """Tell whether this is spaCy's rule-based tokenizer, which Chinese and Japanese do not use."""
    return type(tokenizer) in (Tokenizer, TypographyTokenizer)


def tokenize(tokenizer: Any, text: str) -> Doc:
    """Tokenise one text."""
    if not has_rules(tokenizer):
        return tokenizer(text)
    edits = list(edits_for(text, tokenizer.vocab.lang or "xx", tokenizer.rules or ()))
    return split(_bounded_twin(tokenizer) if _LONG_RUN.search(text) else tokenizer, text, edits)


def both_ways(tokenizer: Any) -> Tokenizers:
    """Return tokenizers without and with our edits. Older stores and users' Docs lack them."""
    if not has_rules(tokenizer):
        return [tokenizer]
    return [partial(split, tokenizer, edits=()), partial(tokenize, tokenizer)]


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


def split(tokenizer: Tokenizer, text: str, edits: Sequence[Edit]) -> Doc:
    """Cut a text where the tokenizer cuts its edited form. The Doc has the text as it was."""
    if not edits:
        return Tokenizer.__call__(tokenizer, text)
    starts, ends, news = zip(*edits, strict=True)
    kept = map(text.__getitem__, map(slice, (0, *ends), (*starts, len(text))))
    parts = list(chain.from_iterable(zip(kept, (*news, ""), strict=True)))[:-1]
    edited = Tokenizer.__call__(tokenizer, "".join(parts))
    words = np.flatnonzero([not token.text.isspace() for token in edited])
    firsts, lengths, norms = edited.to_array(["IDX", "LENGTH", "NORM"])[words].T
    joints = [0, *chain.from_iterable(zip(starts, ends, strict=True)), len(text)]
    edges = np.interp([firsts, firsts + lengths], bounds_of(list(map(len, parts))), joints)
    apart = [place for start, end, new in edits if new == " " for place in (start, end)]
    cuts = np.union1d(edges.round().astype(np.int64), [0, len(text), *apart]).tolist()

    texts: list[str] = []
    spaces: list[bool] = []
    for piece in map(text.__getitem__, map(slice, cuts, cuts[1:])):
        if texts and piece[0] == " ":  # spaCy keeps one space with the token before it
            spaces[-1], piece = True, piece[1:]
        if piece:
            texts.append(piece)
            spaces.append(False)
    doc = Doc(tokenizer.vocab, texts, spaces)
    # A parser reads norms, such as "not" for "n't".
    places, all_norms = doc.to_array(["IDX", "NORM"]).T
    all_norms[places.searchsorted(edges[0], "right") - 1] = norms
    return doc.from_array(["NORM"], all_norms)


def passages(text: str) -> list[str]:
    """Cut a text into stretches that a parser can hold in memory."""
    cuts = [0]
    while len(text) - cuts[-1] > PASSAGE_CHARACTERS:
        first, last = cuts[-1] + PASSAGE_CHARACTERS // 2, cuts[-1] + PASSAGE_CHARACTERS
        found = next(filter(None, (end.match(text, first, last) for end in _ENDS)), None)
        cuts.append(found.end() if found else last)
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]
