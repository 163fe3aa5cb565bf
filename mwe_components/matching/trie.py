"""Matching many spellings at once, as a trie that all positions of a batch descend together."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from ..arrays import Ints, bounds_of, ranges
from .inflection import inflections
from .notation import ANY, FILLER, FORM, LEMMA, Spelling
from .spelling import fold, in_capitals
from .words import Words


class Trie:
    """Following `edges[i]`, which is node × symbols + symbol, leads to node i + 1.

    Node n completes the endings `ending_bounds[n]` to `ending_bounds[n + 1]`. Each ending has a
    target, and the offsets of its members from its first word.
    """

    def __init__(self, spellings: Sequence[Collection[Spelling]]) -> None:
        self.symbols: dict[int, dict[str, int]] = {}
        self.size = 0
        self._forms: dict[str, list[dict[str, int]]] = {}
        self._capitals: dict[str, dict[str, int]] = {}
        children: dict[tuple[int, int], int] = {}
        endings = set()
        for target, variants in enumerate(spellings):
            for spelling in variants:
                node = 0
                for kind, word in spelling:
                    edge = node, self._symbol(FORM if kind == FILLER else kind, word)
                    node = children.setdefault(edge, len(children) + 1)
                members = tuple(at for at, (kind, _) in enumerate(spelling) if kind < FILLER)
                endings.add((node, target, members))
        self.edges = pd.Index([node * self.size + symbol for node, symbol in children], np.int64)
        # Every position takes a first step, so that has its own table. Symbol -1 has no node.
        self.roots = np.append(self.edges.get_indexer(np.arange(self.size)) + 1, 0)
        ordered = sorted(endings)
        width = max((len(members) for _, _, members in ordered), default=1)
        rows = [(n, t, *m, *m[-1:] * (width - len(m))) for n, t, m in ordered]
        table = np.array(rows, np.int64).reshape(-1, 2 + width)
        self.ending_bounds = bounds_of(np.bincount(table[:, 0], minlength=len(children) + 1))
        self.targets, self.offsets = table[:, 1], table[:, 2:]
        # Which targets may match in more than one way at a place, or with a gap.
        self.ambiguous = np.bincount(self.targets, minlength=len(spellings)) > 1
        self.ambiguous |= bool(self.symbols.keys() - {FORM})
        self.is_plain = all(kind == FORM for each in spellings for word in each for kind, _ in word)

    def search(self, words: Words) -> tuple[Ints, Ints]:
        """Return the target and the members of every match, shortest first."""
        readings = self._readings(words)
        opens = self.roots > 0
        found = [np.flatnonzero(opens.take(symbols)) for symbols in readings]
        starts = np.concatenate(found)
        nodes = self.roots[np.concatenate(list(map(np.take, readings, found)))]
        endings: list[Ints] = [starts[:0]]
        origins, length = [starts[:0]], 1
        # Only a spelling with a full stop, such as "hon. Friend", can get past one.
        linked = words.continues if "." in self.symbols.get(FORM, ()) else words.linked
        while len(starts):
            first = self.ending_bounds[nodes]
            sizes = self.ending_bounds[nodes + 1] - first
            endings.append(ranges(first, sizes))
            origins.append(np.repeat(starts, sizes))
            going_on = np.flatnonzero(linked[starts + (length - 1)])
            starts, nodes = starts[going_on], nodes[going_on]
            symbols = np.stack([each[starts + length] for each in readings])
            edges = self.edges.get_indexer(
                np.where(symbols < 0, -1, nodes * self.size + symbols).ravel()
            )
            alive = np.flatnonzero(edges >= 0)
            starts, nodes, length = (
                starts[alive % max(len(starts), 1)],
                edges[alive] + 1,
                length + 1,
            )
        ended = np.concatenate(endings)
        return self.targets[ended], np.concatenate(origins)[:, None] + self.offsets[ended]

    def symbols_for(self, token: str, lang: str) -> list[int]:
        """List the symbols that one token can be, as a written form."""
        form, capitals = fold(token, lang), self._in_capitals(lang) if _is_shouted(token) else {}
        return [each[form] for each in (self.symbols.get(FORM, {}), capitals) if form in each]

    def _symbol(self, kind: int, word: str) -> int:
        known = self.symbols.setdefault(kind, {})
        if word not in known:
            known[word], self.size = self.size, self.size + 1
        return known[word]

    def _inflected(self, lang: str) -> list[dict[str, int]]:
        """Map forms to their lemmas' symbols. A form with several lemmas is in several maps."""
        if lang not in self._forms:
            maps = self._forms[lang] = [dict(self.symbols[LEMMA])]
            for lemma, symbol in self.symbols[LEMMA].items():
                for form in inflections(lemma, lang):
                    if form in maps[-1]:
                        maps.append({})
                    next(each for each in maps if form not in each)[form] = symbol
        return self._forms[lang]

    def _in_capitals(self, lang: str) -> dict[str, int]:
        """Map words as capitals spell them, such as "strasse" for "straße", to their symbols."""
        if lang not in self._capitals:
            forms = self.symbols.get(FORM, {}).items()
            self._capitals[lang] = {
                left: symbol for word, symbol in forms if (left := in_capitals(word, lang)) != word
            }
        return self._capitals[lang]

    def _readings(self, words: Words) -> list[Ints]:
        """Give each position's symbol, or -1, under each way of reading it."""
        forms, lemmas = self.symbols.get(FORM, {}), self.symbols.get(LEMMA)
        readings = [words.forms.look_up(forms)]
        if capitals := self._in_capitals(words.tokens.lang):
            shouted = words.tokens.orth.measure(_is_shouted).take(words.index)
            readings.append(np.where(shouted, words.forms.look_up(capitals), -1))
        if lemmas:  # a lemma and its known forms count, whatever a lemmatizer makes of them
            by_lemma = words.lemmas.look_up(lemmas)
            others = map(words.forms.look_up, self._inflected(words.tokens.lang))
            readings += [by_lemma, *(np.where(each == by_lemma, -1, each) for each in others)]
        if ANY in self.symbols:
            readings.append(np.where(words.is_word, self.symbols[ANY][""], -1))
        return readings


def _is_shouted(token: str) -> bool:
    return len(token) > 1 and token.isupper()
