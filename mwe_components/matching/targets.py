"""Finding the occurrences of named expressions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd
from spacy.tokens import Doc

from ..arrays import Bools, Ints
from ..errors import MweError
from .column import Column
from .matches import Matches
from .notation import FORM, LEMMA, Spelling, Tokenizers, plain_name, spellings_of, typed_pair
from .pairs import find_pairs
from .patterns import PATTERNS, Pattern
from .spelling import bare_letters
from .trie import Trie
from .words import Words


@dataclass(frozen=True, eq=False)
class TargetFinder:
    """Finds every occurrence of the targets, overlapping ones included.

    `pairs` maps a pattern to the lemmas of its typed targets, and those to the targets' numbers.
    `required` has the written words of each spelling, keyed by the longest, for `may_occur`. It is
    None if some spelling has only lemmas.
    """

    targets: Sequence[str]
    trie: Trie
    pairs: Mapping[Pattern, Mapping[str, int]] = field(default_factory=dict)
    required: Mapping[str, Sequence[set[str]]] | None = None

    @classmethod
    def compile(
        cls,
        targets: Iterable[str],
        tokenizers: Tokenizers,
        *,
        lemmas: bool = False,
        gap: int = 0,
        patterns: Mapping[str, Pattern] = PATTERNS,
    ) -> "TargetFinder":
        """Prepare targets in the notation that users write. Of two writings, the first counts."""
        distinct: dict[str, str] = {}
        for target in targets:
            if "\0" in target:
                raise MweError(f"The target {target!r:.80} has a NUL character. Take it out.")
            distinct.setdefault(plain_name(target), target)
        targets = list(distinct.values())
        typed = [typed_pair(target, patterns) for target in targets]
        pairs: dict[Pattern, dict[str, int]] = {}
        for number, pair in enumerate(typed):
            if pair is not None:
                pairs.setdefault(patterns[pair[0]], {})[pair[1]] = number
        plain = [target for target, pair in zip(targets, typed, strict=True) if pair is None]
        spelled = spellings_of(plain, tokenizers, lemmas=lemmas, gap=gap)
        rest = iter(spelled)
        trie = Trie([() if pair else next(rest) for pair in typed])
        return cls(targets, trie, pairs, None if pairs else _required(spelled))

    @classmethod
    def of_ngrams(cls, ngrams: Sequence[str]) -> "TargetFinder":
        """Prepare candidates, which are folded words with a space between them."""
        return cls(ngrams, Trie([[tuple((FORM, w) for w in each.split(" "))] for each in ngrams]))

    @property
    def attributes(self) -> list[str]:
        """The token attributes that finding reads."""
        read = ["ORTH", "SENT_START"]
        if self.pairs or self.trie.symbols.keys() - {FORM}:
            read += ["LEMMA"] * (LEMMA in self.trie.symbols or bool(self.pairs))
            read += ["POS", "MORPH", "DEP", "HEAD"]
        return read

    def may_occur(self, doc: Doc) -> bool:
        """Tell whether a Doc has the words of any target, which is quick for a short one."""
        if self.required is None:
            return True
        forms = {bare_letters(token.text) for token in doc}
        return any(any(map(forms.issuperset, self.required.get(form, ()))) for form in forms)

    def __call__(self, words: Words) -> Matches:
        """Return the occurrences in text order."""
        numbers, members = self.trie.search(words)
        names = Column(numbers, self.targets)
        found = Matches(words, names, names, members)
        kept = ~self.trie.ambiguous[numbers]
        if len(rows := np.flatnonzero(~kept)):
            rows = rows[_connected(found[rows])]
            kept[rows[_tightest(found[rows])]] = True
            found = found[kept]
        typed = [_typed(words, *each, self.targets) for each in self.pairs.items()]
        return Matches.concat([found, *typed])


def _required(spelled: Iterable[Iterable[Spelling]]) -> dict[str, list[set[str]]] | None:
    required: dict[str, list[set[str]]] = {}
    for spelling in chain.from_iterable(spelled):
        written = {bare_letters(word) for kind, word in spelling if kind == FORM}
        if not written:
            return None
        required.setdefault(max(written, key=len), []).append(written)
    return required


def _typed(
    words: Words, pattern: Pattern, numbers: Mapping[str, int], targets: Sequence[str]
) -> Matches:
    pairs = find_pairs(words, [pattern])
    found = pairs.expressions.look_up(numbers)
    names = Column(found[found >= 0], targets)
    return Matches(words, names, names, pairs.members[found >= 0])


def _tightest(matches: Matches) -> Ints:
    """Choose one occurrence of a target for each first member, and one for each last member.

    That is the one with most members, and then the shortest.
    """
    size = (np.diff(matches.members, axis=1) != 0).sum(axis=1)
    rows = np.lexsort((matches.last - matches.first, -size))
    for edge in (matches.first, matches.last):
        keys = matches.expressions.codes * len(matches.words) + edge
        rows = rows[~pd.Index(keys[rows]).duplicated()]
    return rows


def _connected(matches: Matches) -> Bools:
    """Tell which occurrences have no gap, or are unparsed, or hang together in the parse."""
    tokens = matches.words.tokens
    if "DEP" not in tokens.strings:
        return np.ones(len(matches), bool)
    relations, members = tokens.strings["DEP"], matches.words.index[matches.members]
    heads = tokens.heads[members]

    def among(these: Ints) -> Bools:
        return (these[:, :, None] == members[:, None, :]).any(axis=2) & (these != members)

    # In "rely heavily on it", the preposition reaches the verb through a noun that is no member.
    before = matches.words.index[matches.members - 1]
    marks_object = relations.isin({"case"})[members] & relations.isin({"advmod"})[before]
    attached = among(heads) | (marks_object & among(tokens.heads[heads]))
    roots = (~attached & (np.diff(members, axis=1, prepend=-1) != 0)).sum(axis=1)
    gapped = (np.diff(matches.members, axis=1) > 1).any(axis=1)
    return ~gapped | (roots == 1) | relations.isin({""})[members[:, 0]]
