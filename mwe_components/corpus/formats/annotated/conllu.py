"""Reading CoNLL-U and CoNLL-U Plus."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Bools
from ....arrays.arrow import flags
from ....errors import MweError
from ....matching.tokens import Tokens
from ....settings import CorpusSettings
from ...files.cells import column_key
from ...files.opening import open_text
from ..rows import Entry, date_fields
from .blocks import Block, Layout, Rows
from .contractions import Contraction, contracted
from .token_lines import chunks_of, split_documents

_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_DECLARATION = re.compile(r"\s*#\s*global\.columns\s*=(.*)")
# Where the first column is the form, "#" can be a token, but a tab then follows it.
_COMMENT = r"#(?: .*|[^\t\n]*)\n"
_TOKEN = re.compile(rf"^(?!{_COMMENT})[ \t]*\S", re.MULTILINE)
# The comments from such an id on, and a few others, describe a sentence or the file.
_SENTENCE_IDS = ("sent_id", "source_sent_id")
_OF_NO_DOCUMENT = re.compile(r"id|text|text_\w\w\w?|newpar.*|global\..*")
_PREFIX = re.compile(r"^(?:meta::|newdoc_)")


def read_conllu(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield each document's comments as fields, with its lines."""
    with open_text(path, settings.encoding) as file:
        chunks = chunks_of(file, str.isspace)
        first = next(chunks, "")
        declared = _DECLARATION.match(first)
        columns = tuple(declared[1].upper().split()) if declared else _STANDARD
        if "FORM" not in columns:
            raise MweError(f"{path}, line 1: global.columns does not list FORM.")
        layout = Layout(_parse, columns)
        chunks = chain([first], chunks)
        yield from split_documents(path, layout, chunks, _Heads(settings), _TOKEN.search)


class _Heads:
    """Starts a document at each `newdoc`, and at a sentence that brings another date or id."""

    def __init__(self, settings: CorpusSettings) -> None:
        self._named = column_key(settings.id_field or "")
        self._keys = [*map(column_key, date_fields(settings)), *filter(None, [self._named])]
        keys = "|".join(re.escape(key).replace("_", "[-_ ]+") for key in ["newdoc", *self._keys])
        self._run = re.compile(rf"\n(?=# *(?:meta::)?(?i:{keys}))((?:{_COMMENT})+)")
        self._current: dict[str, str] = {}

    def __call__(self, chunk: str) -> Iterator[tuple[int, dict[str, str]]]:
        reached = 0
        for run in self._run.finditer("\n" + chunk):
            said, is_new = self._fields(run[1])
            changed = {
                key for key in self._keys if said.get(key) not in (None, "", self._current.get(key))
            }
            if not is_new and self._named not in changed:
                said.pop(self._named, None)
                if reached and not _TOKEN.search(chunk, reached, run.start()):
                    said = self._current | said  # a blank line stood among the comments
            if is_new or changed:
                self._current = said if is_new else self._current | said
                reached = run.end() - 1
                yield run.start(), said

    def _fields(self, comments: str) -> tuple[dict[str, str], bool]:
        said, is_new, of_sentence = {}, False, False
        for comment in comments.split("\n")[:-1]:
            written, _, value = comment[1:].partition("=")
            key = column_key(written)
            is_new |= key in ("newdoc", "newdoc_id")
            of_sentence |= key in _SENTENCE_IDS
            wanted = key in self._keys or _PREFIX.match(key) or key == "newdoc"
            if wanted or not (of_sentence or _OF_NO_DOCUMENT.fullmatch(key)):
                said["id" if key == "newdoc" else _PREFIX.sub("", key)] = value.strip()
                if key == self._named:
                    said[key] = value.strip()
        return said, is_new


def _parse(block: Block, lang: str) -> Tokens:
    """Turn the lines into tokens. Empty nodes are left out."""
    comment = flags(pc.starts_with(block.lines, "#"))
    if block.columns[0] != "ID":
        pattern = "^" + _COMMENT.removesuffix(r"\n") + "$"
        comment[comment] = flags(pc.match_substring_regex(block.lines.filter(comment), pattern))
    rows = block.rows(~block.blank & ~comment)
    is_word = np.ones(len(rows.lines), bool)
    if "ID" in block.columns:
        is_word = ~rows.column("ID").measure(lambda name: "-" in name or "." in name)
    words = rows[is_word]
    strings = words.attributes()
    starts = np.where(words.after(block.blank), 1, -1)
    spaced = _spaced(rows)
    spaces, contractions = spaced[is_word], []
    source_lines = _sentence_ids(block, comment, words)
    forms = strings["ORTH"]
    for row, first, last, form, lines in _ranges(rows, is_word):
        # "do" and "n't" spell "don't", and stay tokens. "de" and "le" do not spell "du".
        spaces[first:last], spaces[last] = False, spaced[row]
        if "".join(forms[first : last + 1].to_list()) == form:
            lines = lines[:1]
        else:
            contractions.append(Contraction(first, last, form))
        source_lines[first] = "\n".join(filter(None, [source_lines.get(first), *lines]))
    tokens = block.tokens(lang, words, strings, spaces, starts)
    return contracted(replace(tokens, source_lines=source_lines), contractions)


def _spaced(rows: Rows) -> Bools:
    """Tell which rows a space follows."""
    if "MISC" not in rows.block.columns:
        return np.ones(len(rows.lines), bool)
    # CorrectSpaceAfter=No marks a space that is there by mistake.
    misc = rows.strings("MISC").dictionary_encode()
    return ~flags(pc.match_substring_regex(misc.dictionary, r"\bSpaceAfter=No"))[misc.indices]


def _sentence_ids(block: Block, comment: Bools, words: Rows) -> dict[int, str]:
    """Map each sentence's first word to the comments that name the sentence."""
    comments = block.lines.filter(comment)
    naming = flags(pc.match_substring_regex(comments, r"^# *(source_)?sent_id *="))
    firsts = words.lines.searchsorted(np.flatnonzero(comment)[naming]).tolist()
    ids: dict[int, str] = {}
    for first, line in zip(firsts, comments.filter(naming).to_pylist(), strict=True):
        ids[first] = f"{ids[first]}\n{line}" if first in ids else line
    ids.pop(len(words.lines), None)  # no word follows it
    return ids


def _ranges(rows: Rows, is_word: Bools) -> Iterator[tuple[int, int, int, str, list[str]]]:
    """Yield each range's row, first and last word, form, and its own and its words' lines."""
    others, words = np.flatnonzero(~is_word), np.flatnonzero(is_word)
    if not len(others):
        return
    present = rows.block.columns
    cells = (rows.strings(name) if name in present else _scalar("_") for name in _STANDARD)
    lines = pc.binary_join_element_wise(*cells, _scalar("\t"))
    firsts, reached = (others - np.arange(len(others))).tolist(), -1
    for row, first, line in zip(
        others.tolist(), firsts, lines.take(others).to_pylist(), strict=True
    ):
        if extent := re.match(r"([0-9]{1,9})-([0-9]{1,9})\t([^\t]+)", line):
            last = first + int(extent[2]) - int(extent[1])
            if not reached < first <= last < len(words) or words[last] - row != last - first + 1:
                raise rows.block.fault(rows.lines[row], "the words of this range do not follow it")
            reached = last
            yield row, first, last, extent[3], lines[row : words[last] + 1].to_pylist()


def _scalar(text: str) -> pa.Scalar:
    return pa.scalar(text, pa.large_string())
