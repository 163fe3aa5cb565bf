"""Reading CoNLL-U and CoNLL-U Plus, a column at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from spacy.morphology import Morphology
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ..annotations import Document
from ..arrays import Bools, Ints, ranges
from ..errors import MweError
from ..matching.column import Column
from ..matching.tokens import Tokens
from ..settings import CorpusSettings
from .dates import parse_date
from .files import open_text
from .rows import date_fields

_BLOCK_SIZE = 16_000_000
_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_ATTRIBUTES = {"LEMMA": "LEMMA", "UPOS": "POS", "XPOS": "TAG", "FEATS": "MORPH"}


@dataclass(frozen=True)
class Block:
    """Whole documents from a CoNLL-U file, not yet parsed."""

    path: Path
    first_line: int
    columns: Sequence[str]
    text: str

    def parse(self, lang: str, settings: CorpusSettings) -> Tokens:
        """Turn the lines into tokens. Multiword ranges and empty nodes are not tokens."""
        lines = pc.split_pattern(pa.array([self.text], pa.large_string()), "\n").flatten()
        lines = pc.utf8_rtrim(lines, " \t")
        blank = pc.binary_length(lines).to_numpy() == 0
        comment = _flags(pc.starts_with(lines, "#"))
        if self.columns[0] != "ID":  # then "#" can be a token
            comment[comment] = ~self._has_all_columns(pc.split_pattern(lines.filter(comment), "\t"))
        rows = _Rows.split(self, lines, np.flatnonzero(~blank & ~comment))
        is_word = np.ones(len(rows.lines), bool)
        if "ID" in self.columns:
            is_word = ~rows.column("ID").measure(lambda name: "-" in name or "." in name)
        words = rows[is_word]

        sentence_starts = np.diff(np.cumsum(blank)[words.lines], prepend=-1) > 0
        comments = np.flatnonzero(comment)
        starts, documents = self._documents(
            zip(
                np.searchsorted(words.lines, comments).tolist(),
                comments.tolist(),
                lines.take(comments).to_pylist(),
                strict=True,
            ),
            settings,
        )
        strings = {"ORTH": words.column("FORM").map(lambda form: form or "_")}
        for name, attribute in _ATTRIBUTES.items():
            if name in self.columns:
                column = words.column(name).map(_CLEANERS.get(name, _filled))
                if column.values != [""]:
                    strings[attribute] = column
        numbers = {"SENT_START": np.where(sentence_starts, 1, -1)}
        if {"HEAD", "DEPREL"} <= {*self.columns} and words.column("HEAD").values != ["_"]:
            numbers["HEAD"], strings["DEP"] = words.parse_tree(sentence_starts)

        bounds = np.array([*starts, len(words.lines)])
        spaces = rows.spaces(is_word, strings["ORTH"])
        spaces[bounds[bounds > 0] - 1] = False
        filled = np.diff(bounds) > 0
        documents = [document for document, kept in zip(documents, filled, strict=True) if kept]
        return Tokens(lang, documents, np.unique(bounds), spaces, strings, numbers)

    def fault(self, line: int, cause: str) -> MweError:
        """Describe a fault in a line of this block."""
        return MweError(f"{self.path}, line {self.first_line + line}: {cause}.")

    def _has_all_columns(self, cells: pa.Array) -> Bools:
        return pc.list_value_length(cells).to_numpy() == len(self.columns)

    def _documents(
        self, comments: Iterator[tuple[int, int, str]], settings: CorpusSettings
    ) -> tuple[list[int], list[Document]]:
        """Start a document at each `newdoc`, and wherever a sentence brings a different date."""
        starts, documents = [0], [Document()]
        names = [settings.id_field.lower()] if settings.id_field else ["newdoc id", "newdoc"]
        dates = date_fields(settings)
        for token, group in groupby(comments, lambda comment: comment[0]):
            said = {}
            for _, line, comment in group:
                key, _, value = comment[1:].partition("=")
                said[key.strip().lower().removeprefix("meta::")] = line, value.strip()
            line, written = next((said[key] for key in dates if key in said), (0, None))
            try:
                date = parse_date(written)
            except MweError as error:
                raise self.fault(line, str(error)) from None
            if "newdoc" in said or "newdoc id" in said or date not in (None, documents[-1].date):
                name = next((said[key][1] for key in names if key in said), None)
                starts.append(token)
                documents.append(Document(name or None, date))
        return starts, documents


@dataclass(frozen=True)
class _Rows:
    """Some of a block's lines, split into cells. Row r's cells start at `cells[firsts[r]]`."""

    block: Block
    lines: Ints
    firsts: Ints
    cells: pa.Array

    @classmethod
    def split(cls, block: Block, lines: pa.Array, chosen: Ints) -> "_Rows":
        cells = pc.split_pattern(lines.take(chosen), "\t")
        for row in np.flatnonzero(~block._has_all_columns(cells))[:1]:
            cause = f"expected {len(block.columns)} tab-separated columns, not {len(cells[row])}"
            raise block.fault(chosen[row], cause)
        return cls(block, chosen, np.arange(len(chosen)) * len(block.columns), cells.flatten())

    def __getitem__(self, rows: Bools | Ints) -> "_Rows":
        return _Rows(self.block, self.lines[rows], self.firsts[rows], self.cells)

    def strings(self, name: str) -> pa.Array:
        return self.cells.take(self.firsts + self.block.columns.index(name))

    def column(self, name: str) -> Column:
        return Column.of_arrow(self.strings(name))

    def parse_tree(self, sentence_starts: Bools) -> tuple[Ints, Column]:
        """Return each word's offset to its head, and its relation."""
        written = self.column("HEAD")
        heads = written.measure(lambda head: int(head) if head.isdecimal() else -1, np.int64)
        sentences = np.cumsum(sentence_starts) - 1
        lengths = np.bincount(sentences)
        for row in np.flatnonzero((heads > lengths[sentences]) | (heads < 0) & ~written.isin("_"))[
            :1
        ]:
            head = written.values[written.codes[row]]
            raise self.block.fault(self.lines[row], f"HEAD {head} is not a word of this sentence")
        numbers = ranges(np.ones_like(lengths), lengths)
        # spaCy takes a token without a relation for unparsed, and calls the root ROOT.
        relations = self.column("DEPREL").map(
            lambda name: {"root": "ROOT", "_": "dep"}.get(name, name)
        )
        return np.where(heads > 0, heads - numbers, 0), relations

    def spaces(self, is_word: Bools, forms: Column) -> Bools:
        """Tell which words a space follows."""
        spaced = np.ones(len(self.lines), bool)
        if "MISC" in self.block.columns:
            spaced = ~_flags(pc.match_substring(self.strings("MISC"), "SpaceAfter=No"))
        spaces = spaced[is_word]
        others = np.flatnonzero(~is_word)
        if len(others):
            names, written = (self[others].strings(name).to_pylist() for name in ("ID", "FORM"))
            firsts = (others - np.arange(len(others))).tolist()
            for row, first, name, form in zip(others, firsts, names, written, strict=True):
                if extent := re.fullmatch(r"([0-9]+)-([0-9]+)", name):
                    last = min(first + int(extent[2]) - int(extent[1]), len(spaces) - 1)
                    # "do" and "n't" spell "don't" and are joined; "de" and "le" do not spell "du".
                    spaces[first:last] = "".join(forms[first : last + 1].to_list()) != form
                    spaces[last] = spaced[row]
        return spaces


def read_conllu(path: Path, settings: CorpusSettings) -> Iterator[Block]:
    """Cut a file into blocks between documents, so that workers can parse them."""
    with open_text(path, settings.encoding) as file:
        text, line = file.readline(), 1
        declared = re.match(r"#\s*global\.columns\s*=(.*)", text)
        columns = declared[1].upper().split() if declared else _STANDARD
        if "FORM" not in columns:
            raise MweError(f"{path}, line 1: global.columns does not list FORM.")
        while more := file.read(max(_BLOCK_SIZE, len(text))):
            text += more
            cut = text.rfind("\n\n", 0, text.rfind("\n# newdoc") + 1) + 2
            if cut > 1 and len(text) >= _BLOCK_SIZE:
                yield Block(path, line, columns, text[:cut])
                text, line = text[cut:], line + text.count("\n", 0, cut)
        yield Block(path, line, columns, text)


def _flags(array: pa.Array) -> Bools:
    return array.to_numpy(zero_copy_only=False)


def _filled(value: str) -> str:
    return "" if value == "_" else value


def _universal_tag(tag: str) -> str:
    return "" if tag == "_" else tag.upper() if tag.upper() in UNIVERSAL_TAGS else "X"


def _features(features: str) -> str:
    """Order features as spaCy does, since it looks them up by that spelling."""
    paired = "|".join(pair for pair in features.split("|") if pair.count("=") == 1)
    return Morphology.dict_to_feats(Morphology.feats_to_dict(paired))


_CLEANERS = {"UPOS": _universal_tag, "FEATS": _features}
