"""Parsing documents that have a token on each line, a column at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.morphology import Morphology
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ....arrays import Bools, Ints, bounds_of, ranges
from ....arrays.arrow import bytes_of, strings_of
from ....errors import MweError
from ....matching.column import Column
from ....matching.tokens import Tokens
from ...tokenize.batches import Batch

_ATTRIBUTES = {"LEMMA": "LEMMA", "UPOS": "POS", "XPOS": "TAG", "FEATS": "MORPH"}


class Layout(NamedTuple):
    """How lines become tokens: a format's parser, and a file's columns under CoNLL-U's names."""

    parse: Callable[["Block", str], Tokens]
    columns: tuple[str, ...]
    tag_set: str = ""  # of XPOS, if word classes are to be taken from it


@dataclass(frozen=True, eq=False)
class Block(Batch):
    """The lines of several documents, end to end, with the file and line where each starts."""

    layout: Layout
    places: Sequence[tuple[str, int]]

    def parse(self, lang: str) -> Tokens:
        """Parse the documents, a column at a time."""
        return self.layout.parse(self, lang)

    @property
    def columns(self) -> Sequence[str]:
        """The names of the columns."""
        return self.layout.columns

    @cached_property
    def _split(self) -> pa.Array:
        return pc.split_pattern(self.texts, "\n")

    @cached_property
    def lines(self) -> pa.Array:
        """The lines, without white space at their ends. Each document's last one is empty."""
        return pc.utf8_rtrim(self._split.flatten(), " \t")

    @cached_property
    def bounds(self) -> Ints:
        """Document d holds lines `bounds[d]` to `bounds[d + 1]`."""
        return bounds_of(pc.list_value_length(self._split).to_numpy())

    @cached_property
    def blank(self) -> Bools:
        """Which lines are empty."""
        return pc.binary_length(self.lines).to_numpy() == 0

    def fault(self, line: int, cause: str) -> MweError:
        """Describe a fault in one of these lines."""
        index = int(np.searchsorted(self.bounds, line, side="right")) - 1
        path, first_line = self.places[index]
        return MweError(f"{path}, line {first_line + line - self.bounds[index]}: {cause}.")

    def rows(self, chosen: Bools) -> "Rows":
        """Split these lines into cells."""
        lines, width = np.flatnonzero(chosen), len(self.columns)
        trimmed = self.lines.take(lines)
        data, bounds, tabs, counts = _tabs_in(trimmed)
        if (counts < width).any():  # their last cells may be empty
            whole = self._split.flatten().take(lines)
            data, bounds, tabs, counts = _tabs_in(pc.if_else(counts < width, whole, trimmed))
        for row in np.flatnonzero(counts != width)[:1]:
            cause = f"expected {width} tab-separated columns, not {counts[row]}"
            raise self.fault(lines[row], cause)
        cuts = [bounds[:-1] - 1, *tabs.reshape(len(lines), width - 1).T, bounds[1:]]
        return Rows(self, lines, np.arange(len(lines)), data, cuts)

    def tokens(
        self, lang: str, words: "Rows", strings: dict[str, Column], spaces: Bools, starts: Ints
    ) -> Tokens:
        """Put words, with their `SENT_START` values and any parse, into their documents."""
        numbers = {"SENT_START": starts}
        if {"HEAD", "DEPREL"} <= {*self.columns} and words.column("HEAD").values != ["_"]:
            numbers["HEAD"], strings["DEP"] = words.parse_tree(starts == 1)
        bounds = np.searchsorted(words.lines, self.bounds)
        spaces[bounds[bounds > 0] - 1] = False
        return Tokens(lang, self.documents, bounds, spaces, strings, numbers)


@dataclass(frozen=True)
class Rows:
    """Some of a block's lines, split into cells.

    Cell c of row r lies in `data`, between the bytes `cuts[c][kept[r]]` and `cuts[c + 1][kept[r]]`.
    """

    block: Block
    lines: Ints
    kept: Ints
    data: Ints
    cuts: Sequence[Ints]

    def __getitem__(self, rows: Bools | Ints) -> "Rows":
        return Rows(self.block, self.lines[rows], self.kept[rows], self.data, self.cuts)

    def strings(self, name: str) -> pa.Array:
        """Return a column as written."""
        place = self.block.columns.index(name)
        edges = np.column_stack([self.cuts[place] + 1, self.cuts[place + 1]]).ravel()
        return strings_of(self.data, np.append(edges, len(self.data))).take(2 * self.kept)

    def column(self, name: str) -> Column:
        """Return a column, coded."""
        return Column.of_arrow(self.strings(name))

    def attributes(self) -> dict[str, Column]:
        """Return the forms, and the columns that are filled in, under spaCy's names."""
        strings = {"ORTH": self.column("FORM").replace("", "_")}
        for name, attribute in _ATTRIBUTES.items():
            if name in self.block.columns:
                column = self.column(name).replace("_", "")
                column = column.map(_CLEANERS[name]) if name in _CLEANERS else column
                if column.values != [""]:
                    strings[attribute] = column
        return strings

    def after(self, breaks: Bools) -> Bools:
        """Tell which rows are the first, or the first after one of these lines."""
        return np.diff(np.cumsum(breaks)[self.lines], prepend=-1) > 0

    def parse_tree(self, sentence_starts: Bools) -> tuple[Ints, Column]:
        """Return each word's offset to its head, and its relation."""
        written = self.column("HEAD").replace("", "0")  # Korp leaves a root's empty
        heads = written.measure(lambda h: int(h) if h.isdecimal() and len(h) < 10 else -1, np.int64)
        sentences = np.cumsum(sentence_starts) - 1
        lengths = np.bincount(sentences)
        outside = (heads > lengths[sentences]) | (heads < 0) & ~written.isin({"_"})
        for row in np.flatnonzero(outside)[:1]:
            head = written.values[written.codes[row]]
            raise self.block.fault(self.lines[row], f"HEAD {head} is not a word of this sentence")
        numbers = ranges(np.ones_like(lengths), lengths)
        # spaCy takes a token without a relation for unparsed, and calls the root ROOT.
        relations = self.column("DEPREL").map(
            lambda name: {"root": "ROOT", "_": "dep"}.get(name, name)
        )
        return np.where(heads > 0, heads - numbers, 0), relations


def _tabs_in(lines: pa.Array) -> tuple[Ints, Ints, Ints, Ints]:
    """Return some lines' bytes, their bounds, the tabs among them, and each line's cell count."""
    data, bounds = bytes_of(lines)
    tabs = np.flatnonzero(data == ord("\t"))
    return data, bounds, tabs, np.diff(tabs.searchsorted(bounds)) + 1


def _universal_tag(tag: str) -> str:
    return tag.upper() if tag.upper() in UNIVERSAL_TAGS else "X"


@lru_cache(1 << 14)
def _features(features: str) -> str:
    """Order features as spaCy does, since it looks them up by that spelling."""
    paired = "|".join(pair for pair in features.split("|") if pair.count("=") == 1)
    return Morphology.dict_to_feats(Morphology.feats_to_dict(paired))


_CLEANERS: dict[str, Callable[[str], str]] = {"UPOS": _universal_tag, "FEATS": _features}
