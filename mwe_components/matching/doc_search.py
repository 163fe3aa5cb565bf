"""Searching one Doc for plain targets, without the array code's fixed cost for each call.

It walks the finder's own trie, passing over white space and the like. A match of adjacent words is
accepted. Any other match is checked by the finder, whose answers are cached.
"""

from collections.abc import Container, Iterable, Sequence
from itertools import compress, count
from operator import contains
from typing import Any

import numpy as np
import pandas as pd
from spacy.attrs import ORTH
from spacy.tokens import Doc

from .lexicon import Kind, token_kind
from .notation import FORM
from .spelling import TYPES_REMEMBERED
from .targets import TargetFinder
from .words import SKIPPABLE, Words

# Codes for tokens that are not one symbol of the trie. An `_UNCLEAR` one needs the finder.
_OTHER, _SKIPPED, _UNCLEAR = -1, -2, -3
_LONG = 400  # tokens, from which arrays are quicker than lists
_MOST_SHAPES = 10_000

Occurrence = tuple[str, Sequence[int]]  # a target, and its tokens


class DocSearch:
    """Finds what a `TargetFinder` would, in Docs of one language."""

    def __init__(self, finder: TargetFinder, lang: str) -> None:
        self.finder, self._lang, trie = finder, lang, finder.trie
        self._children: list[dict[int, int]] = [{} for _ in range(len(trie.edges) + 1)]
        for child, edge in enumerate(trie.edges.tolist(), 1):
            self._children[edge // trie.size][edge % trie.size] = child
        self._endings = [each.tolist() for each in np.split(trie.targets, trie.ending_bounds[1:-1])]
        self._roots = self._children[0] | {_UNCLEAR: _UNCLEAR}
        self._ambiguous = set(np.flatnonzero(trie.ambiguous).tolist())
        forms = trie.symbols.get(FORM, {})
        self._no_words = {symbol for form, symbol in forms.items() if token_kind(form) != Kind.WORD}
        # For each symbol, those that may follow it at a target's start. Negative codes index last.
        self._seconds: list[Container[int]] = [()] * (trie.size + 3)
        anything = self._seconds[_UNCLEAR] = range(_UNCLEAR, trie.size)
        for symbol, node in self._children[0].items():
            seconds = {*self._children[node], _SKIPPED}
            self._seconds[symbol] = anything if self._endings[node] else seconds
        self._is_first = np.array([bool(each) for each in self._seconds])
        self._is_whole = np.array([each is anything for each in self._seconds])
        self._symbols: dict[int, int] = {}  # by the hash of a token's text
        self._indexed = pd.Index([], np.uint64), np.array([_OTHER])
        self._shapes: dict[tuple[Any, ...], bool] = {}

    def __call__(self, doc: Doc) -> list[Occurrence] | None:
        """Return the occurrences in text order, or None if the finder must see the whole Doc."""
        symbols, starts = self._short(doc) if len(doc) < _LONG else self._long(doc)
        children, endings, roots = self._children, self._endings, self._roots
        found, edges = [], []
        for start in starts:
            node: Any = roots[symbols[start]]
            if node == _UNCLEAR:
                return None
            at = start
            while node:
                if endings[node] and (members := self._members(doc, symbols, start, at + 1)):
                    for target in endings[node]:
                        found.append((self.finder.targets[target], members))
                        if target in self._ambiguous:
                            edges += [(target, start), (~target, at)]
                at += 1
                while symbols[at] == _SKIPPED:
                    at += 1
                node = children[node].get(symbols[at])
        # Where two spellings of a target compete, the finder chooses.
        return None if edges and len({*edges}) < len(edges) else found

    def _short(self, doc: Doc) -> tuple[Sequence[int], Iterable[int]]:
        """Return each token's symbol and then a stop, and the places where a target may start."""
        symbols = self._symbols_of(doc.to_array(ORTH).tolist(), doc)
        symbols.append(_OTHER)
        seconds = map(self._seconds.__getitem__, symbols)
        return symbols, compress(count(), map(contains, seconds, symbols[1:]))

    def _long(self, doc: Doc) -> tuple[Sequence[int], Iterable[int]]:
        """Do the same with arrays."""
        if len(known := self._symbols) > 1.1 * len(self._indexed[0]):
            keys, values = zip(*known.copy().items(), strict=True)
            self._indexed = pd.Index(np.array(keys, np.uint64)), np.array([*values, _OTHER])
        orths, (index, table) = doc.to_array(ORTH), self._indexed
        rows = index.get_indexer(orths)
        symbols = table.take(np.append(rows, -1))
        new = np.flatnonzero(rows < 0)
        symbols[new] = self._symbols_of(orths[new].tolist(), doc)
        starts = np.flatnonzero(self._is_first.take(symbols))
        first, second, trie = symbols[starts], symbols[starts + 1], self.finder.trie
        edges = np.where(second < 0, -1, trie.roots[first.clip(-1)] * trie.size + second)
        may_match = (
            (trie.edges.get_indexer(edges) >= 0) | (second == _SKIPPED) | self._is_whole[first]
        )
        return symbols.data, starts[may_match].tolist()

    def _symbols_of(self, orths: list[int], doc: Doc) -> list[int]:
        known = self._symbols
        try:
            return list(map(known.__getitem__, orths))
        except KeyError:
            if len(known) > TYPES_REMEMBERED:
                known = self._symbols = {}
            for orth in set(orths).difference(known):
                known[orth] = self._symbol(doc.vocab.strings[orth])
            return list(map(known.__getitem__, orths))

    def _symbol(self, token: str) -> int:
        readings = self.finder.trie.symbols_for(token, self._lang)
        is_skippable = token_kind(token) in SKIPPABLE
        if not readings:
            return _SKIPPED if is_skippable else _OTHER
        # Whether a sentence starts after punctuation can depend on what came before it.
        opens = readings[0] in self._no_words and readings[0] in self._roots
        return _UNCLEAR if is_skippable or opens or len(readings) > 1 else readings[0]

    def _members(self, doc: Doc, symbols: Sequence[int], start: int, end: int) -> Sequence[int]:
        """Return the tokens of a proposed occurrence, or none if they are not neighbours."""
        for at in range(start + 1, end):
            if symbols[at] < 0 or symbols[at] in self._no_words or doc[at].is_sent_start:
                break
        else:
            return range(start, end)
        tokens = [(t.text, bool(t.whitespace_), t.is_sent_start) for t in doc[start:end]]
        shape = tuple((token_kind(text) != Kind.WORD and text, *rest) for text, *rest in tokens)
        if (is_found := self._shapes.get(shape)) is None:
            texts, spaces, sentences = map(list, zip(*tokens, strict=True))
            part = Doc(doc.vocab, texts, spaces, sent_starts=sentences)
            matches = self.finder(words := Words.of_docs([part], self.finder.attributes))
            is_found = bool(((matches.first == 0) & (matches.last == len(words) - 1)).any())
            if len(self._shapes) < _MOST_SHAPES:
                self._shapes[shape] = is_found
        return [at for at in range(start, end) if symbols[at] >= 0] if is_found else ()
