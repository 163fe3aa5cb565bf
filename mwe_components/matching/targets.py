"""Finding the occurrences of named expressions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from spacy.tokens import Doc

from ..annotations import Document
from ..arrays import Ints, bounds_of, ranges
from ..errors import MweError
from .column import Column
from .matches import Matches
from .tokens import Tokens
from .words import Words


@dataclass(frozen=True, eq=False)
class TargetFinder:
    """A trie over words, which all positions of a batch descend together.

    Following `edges[i]`, which is node × len(vocabulary) + word, leads to node i + 1.
    Node n completes the targets `completed[completed_bounds[n]:completed_bounds[n + 1]]`.
    """

    targets: Sequence[str]
    vocabulary: dict[str, int]
    edges: pd.Index
    completed: Ints
    completed_bounds: Ints

    @classmethod
    def compile(cls, targets: Iterable[str], tokenize: Callable[[str], Doc]) -> "TargetFinder":
        """Prepare targets as users write them."""
        targets = list(dict.fromkeys(targets))
        return cls.of_spellings(targets, [_spellings(target, tokenize) for target in targets])

    @classmethod
    def of_spellings(
        cls, targets: Sequence[str], spellings: Sequence[Iterable[Sequence[str]]]
    ) -> "TargetFinder":
        """Prepare targets, given the sequences of folded words that spell each."""
        vocabulary: dict[str, int] = {}
        trie: dict[tuple[int, int], int] = {}
        endings = []
        for target, variants in enumerate(spellings):
            for spelling in variants:
                node = 0
                for word in spelling:
                    edge = node, vocabulary.setdefault(word, len(vocabulary))
                    node = trie.setdefault(edge, len(trie) + 1)
                endings.append((node, target))
        edges = pd.Index([node * len(vocabulary) + word for node, word in trie], np.int64)
        nodes, completed = np.array(sorted(endings), np.int64).reshape(-1, 2).T
        bounds = bounds_of(np.bincount(nodes, minlength=len(trie) + 1))
        return cls(targets, vocabulary, edges, completed, bounds)

    def __call__(self, words: Words) -> Matches:
        """Find every occurrence, overlapping ones included."""
        known = words.forms.measure(lambda word: self.vocabulary.get(word, -1), np.int32)
        starts = np.flatnonzero(known >= 0)
        nodes = np.zeros(len(starts), np.int64)
        found: list[Matches] = []
        length = 0
        while len(starts) or not found:
            edges = self.edges.get_indexer(nodes * len(self.vocabulary) + known[starts + length])
            followed = np.flatnonzero(edges >= 0)
            starts, nodes = starts[followed], edges[followed] + 1
            length += 1
            first = self.completed_bounds[nodes]
            sizes = self.completed_bounds[nodes + 1] - first
            names = Column(self.completed[ranges(first, sizes)], self.targets)
            members = np.repeat(starts, sizes)[:, None] + np.arange(length)
            found.append(Matches(words, names, names, members))
            going_on = words.linked[starts + length - 1]
            going_on[going_on] = known[starts[going_on] + length] >= 0
            starts, nodes = starts[going_on], nodes[going_on]
        return Matches.concat(found)


def _spellings(target: str, tokenize: Callable[[str], Doc]) -> set[tuple[str, ...]]:
    """List the ways in which a target's words may be split in a text.

    Letter case changes the split ("U.S." is one token and "u.s." two), and a corpus that came
    tokenised may have split at white space alone.
    """
    if not any(map(str.isalnum, target)):
        raise MweError(f"The target {target!r} has no word in it.")
    docs = [tokenize(text) for text in {target, target.lower(), target.title(), target.upper()}]
    docs.append(Doc(docs[0].vocab, target.split()))
    words = Words.of(Tokens.from_docs(docs, [Document()] * len(docs), ["ORTH"]))
    forms, bounds = words.forms.to_list(), words.bounds.tolist()
    return {tuple(forms[start:end]) for start, end in pairwise(bounds)}
