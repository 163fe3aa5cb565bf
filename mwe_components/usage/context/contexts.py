"""The tokens around each occurrence, as ragged arrays."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Bools, Ints, bounds_of, ranges
from ...matching.column import Column
from ...matching.lexicon import CONTENT, classifier
from ...matching.matches import Matches
from ...matching.spelling import visible
from ...matching.words import GLUE

Snippet = tuple[str, str, str]  # the text before, of and after an occurrence

# An apostrophe inside a word is a part of it.
_NO_WORD = r"(?:[^\pL\pM\pN']|\B'|'\B)+"


@dataclass(frozen=True, eq=False)
class Contexts:
    """Occurrence i has the tokens `bounds[i]` to `bounds[i + 1]`, its own among them.

    `tokens` has a row per token: `word` as written, the `glue` after it, and its `tag` where the
    corpus is tagged. `occurrences` has a row per occurrence: the `form` that its members take, and
    its `relation` where the corpus is parsed. `reach` is the number of tokens before and after each
    occurrence, and `at_edge` tells whether it opens and whether it closes a sentence.
    """

    lang: str
    bounds: Ints
    reach: Ints
    at_edge: Bools
    tokens: Mapping[str, Column]
    occurrences: Mapping[str, Column]

    @classmethod
    def around(cls, matches: Matches, window: int | None) -> "Contexts":
        """Take `window` tokens on each side, or the whole document for None."""
        words, source = matches.words, matches.words.tokens
        low, high = matches.window(window)
        positions = ranges(low, high + 1 - low)
        index = words.index[positions]
        written = source.orth[index].compact().map(visible)
        tokens = {"word": written, "glue": Column(words.glue[positions], GLUE)}
        occurrences = {"form": matches.spellings}
        if "POS" in source.strings:
            tokens["tag"] = source.strings["POS"][index]
        if "DEP" in source.strings:
            occurrences["relation"] = source.strings["DEP"][_roots(matches)]
        return cls(
            source.lang,
            bounds_of(high + 1 - low),
            np.column_stack([matches.first - low, high - matches.last]),
            ~np.column_stack([words.linked[matches.first - 1], words.linked[matches.last]]),
            tokens,
            occurrences,
        )

    @classmethod
    def concat(cls, parts: Sequence["Contexts"]) -> "Contexts":
        """Join contexts end to end. Annotation that a part lacks is empty there."""
        return cls(
            parts[0].lang,
            bounds_of(np.concatenate([np.diff(part.bounds) for part in parts])),
            np.concatenate([part.reach for part in parts]),
            np.concatenate([part.at_edge for part in parts]),
            _join([(part.tokens, part.bounds[-1]) for part in parts]),
            _join([(part.occurrences, len(part)) for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, rows: Ints) -> "Contexts":
        sizes = self.bounds[rows + 1] - self.bounds[rows]
        index = ranges(self.bounds[rows], sizes)
        return Contexts(
            self.lang,
            bounds_of(sizes),
            self.reach[rows],
            self.at_edge[rows],
            {name: column[index].compact() for name, column in self.tokens.items()},
            {name: column[rows].compact() for name, column in self.occurrences.items()},
        )

    @cached_property
    def rows(self) -> Ints:
        """The occurrence to which each token belongs."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))

    @cached_property
    def extents(self) -> tuple[Ints, Ints]:
        """Each occurrence's own first and last token."""
        return self.bounds[:-1] + self.reach[:, 0], self.bounds[1:] - 1 - self.reach[:, 1]

    @cached_property
    def distances(self) -> Ints:
        """How far each token is from its occurrence: 1 for a neighbour, and 0 within it."""
        first, last = self.extents
        index = np.arange(len(self.rows))
        return np.maximum(np.maximum(first[self.rows] - index, index - last[self.rows]), 0)

    @cached_property
    def classes(self) -> Column:
        """Each token as an edge, a content word, or the function word that it is."""
        return self.tokens["word"].map(classifier(self.lang))

    @cached_property
    def content(self) -> Bools:
        """Which tokens are content words outside the occurrence."""
        return self.classes.isin({CONTENT}) & (self.distances > 0)

    def narrowed(self, window: int) -> "Contexts":
        """Keep at most this many tokens on each side."""
        kept = np.flatnonzero(self.distances <= window)
        tokens = {name: column[kept].compact() for name, column in self.tokens.items()}
        bounds, reach = kept.searchsorted(self.bounds), np.minimum(self.reach, window)
        return replace(self, bounds=bounds, reach=reach, tokens=tokens)

    def unannotated(self) -> "Contexts":
        """Drop the tags and the relations."""
        tokens = {name: self.tokens[name] for name in ("word", "glue")}
        return replace(self, tokens=tokens, occurrences={"form": self.occurrences["form"]})

    def commonest_spelling(self) -> str:
        """Return the text that most occurrences have, and of equally common ones the shortest."""
        counts = Counter(match.strip() for _, match, _ in self.texts())
        return min(counts, key=lambda text: (-counts[text], len(text), text))

    def spelled(self, spellings: Column) -> "Contexts":
        """Add the column `spelling`: the commonest one of each occurrence's expression."""
        return replace(self, occurrences={**self.occurrences, "spelling": spellings})

    def texts(self) -> list[Snippet]:
        """Return the text before, of and after each occurrence."""
        words, glue = self.tokens["word"].to_list(), self.tokens["glue"].to_list()
        pieces = list(map(str.__add__, words, glue))
        first, last = self.extents
        cuts = np.column_stack([self.bounds[:-1], first, last + 1, self.bounds[1:]]).tolist()
        return [
            (
                "".join(pieces[a:b]),
                "".join(pieces[b:c]),
                "".join(pieces[c : d - 1] + words[c:d][-1:]),
            )
            for a, b, c, d in cuts
        ]


def _roots(matches: Matches) -> Ints:
    """Find each occurrence's first member that has no head among the others."""
    members = matches.words.index[matches.members]
    heads = matches.words.tokens.heads[members]
    governed = (heads[:, :, None] == members[:, None, :]).any(axis=2) & (heads != members)
    return members[np.arange(len(members)), governed.argmin(axis=1)]


def _join(parts: Sequence[tuple[Mapping[str, Column], int]]) -> dict[str, Column]:
    names = dict.fromkeys(name for columns, _ in parts for name in columns)
    return {
        name: Column.concat([columns.get(name) or Column.filled("", n) for columns, n in parts])
        for name in names
    }


def without_punctuation(snippets: Sequence[Snippet]) -> list[Snippet]:
    """Keep only the words, with one space between them, and lower a snippet that is in capitals."""
    texts = pa.array([text for snippet in snippets for text in snippet], pa.large_string())
    texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "’", "'")
    words = pc.utf8_trim(pc.replace_substring_regex(texts, _NO_WORD, " "), " ").to_pylist()
    bare = zip(words[::3], words[1::3], words[2::3], strict=True)
    return [
        (f"{left.lower()} ", f"{match} ", right.lower())
        if (left + right).isupper()
        else (f"{left} ", f"{match} ", right)
        for left, match, right in bare
    ]
