"""Writing PARSEME's .cupt format: CoNLL-U with a column that numbers the expressions."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..annotations import Document, unpack_meta
from ..arrays import Bools, Ints, run_starts
from ..corpus.fields import field_text
from ..matching.column import Column
from ..matching.tokens import Tokens

_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
# PARSEME allows only its own categories. An expression whose usage is not named so is an idiom.
_CATEGORIES = ("VID", "LVC.full", "LVC.cause", "IRV", "VPC.full", "VPC.semi", "MVC", "IAV")
_RESERVED = re.compile(r"[;:,|=\s]+")
_ID, _HEAD = 0, 6


class Occurrence(NamedTuple):
    """The indices of an occurrence's tokens, in order, and its usage if it has one."""

    members: list[int]
    usage: str


class Sentence(NamedTuple):
    """The comments that open a document, if this sentence does, the input's ids, and the rest."""

    document_id: str
    opening: str
    ids: list[str]
    lines: str


def sentences_of(tokens: Tokens, occurrences: Iterable[Occurrence]) -> list[Sentence]:
    """Write out a shard's sentences. The format has no tokens for white space."""
    kept = ~tokens.orth.measure(str.isspace)
    index = np.flatnonzero(kept)
    sentences = np.cumsum(tokens.sentence_starts, dtype=np.int64)
    firsts = run_starts(sentences[index])
    ranges = _ranges(tokens)
    ids, targets = _numbers(ranges, index, sentences)
    codes, usages = _expression_codes(occurrences, sentences)
    columns = [*_conllu_columns(tokens, kept, ids, targets, usages), codes]
    tab, line_end = pa.array(["\t", "\n"], pa.large_string())
    rows = pc.binary_join_element_wise(*(column.to_arrow() for column in columns), tab)
    rows = _with_ranges(rows, ranges).take(index)
    bounds = np.append(firsts, len(index))
    bodies = pc.binary_join(pa.LargeListArray.from_arrays(bounds, rows), line_end).to_pylist()
    texts = tokens.texts(index[firsts], index[bounds[1:] - 1] + 1).to_pylist()

    written, previous = [], None
    numbers, starts = tokens.document_of(index[firsts]).tolist(), index[firsts].tolist()
    for number, start, text, body in zip(numbers, starts, texts, bodies, strict=True):
        document, lines = tokens.documents[number], f"# text = {_filled(text)}\n{body}"
        opening = _opening(document) if number != previous else ""
        comments = re.findall("(?m)^#.*", tokens.source_lines.get(start, ""))
        written.append(Sentence(_filled(str(document.id), "_"), opening, comments, lines))
        previous = number
    return written


def write_sentences(shards: Iterable[list[Sentence]], file: BinaryIO) -> None:
    """Write the file. Sentences without an id are numbered here, since documents can share one."""
    file.write(f"# global.columns = {_COLUMNS}\n".encode())
    counts: Counter[str] = Counter()
    for sentences in shards:
        for name, opening, ids, lines in sentences:
            counts[name] += 1
            if not any("source_sent_id" in line for line in ids):
                own = _filled(ids[0].partition("=")[2], "_") if ids else f"{name}-{counts[name]}"
                ids = [f"# source_sent_id = . . {own}", *ids]
            block = opening + "\n".join([*ids, lines]) + "\n\n"
            file.write(unicodedata.normalize("NFC", block).encode())


def _ranges(tokens: Tokens) -> dict[int, list[list[str]]]:
    """Map a range's first token to the cells of its line, and of its words if it is one token."""
    lines = {at: re.findall(r"(?m)^\d.*", text) for at, text in tokens.source_lines.items()}
    return {at: [line.split("\t") for line in each] for at, each in lines.items() if each}


def _numbers(
    ranges: Mapping[int, list[list[str]]], index: Ints, sentences: Ints
) -> tuple[Ints, Ints]:
    """Give the number of each token's first word in its sentence, and that of its highest word."""
    widths, highest = np.zeros((2, len(sentences)), np.int64)
    widths[index] = 1
    for at, (_, *words) in ranges.items():
        if words:
            own = [word[_ID] for word in words]
            widths[at], highest[at] = len(words), np.argmin([word[_HEAD] in own for word in words])
    before = np.cumsum(widths) - widths
    ids = (before - before[sentences.searchsorted(sentences)] + 1) * (widths > 0)
    return ids, ids + highest


def _with_ranges(rows: pa.Array, ranges: Mapping[int, list[list[str]]]) -> pa.Array:
    """Put each range's line before its words. A contraction's words all get its expressions."""
    texts, own = [], rows.take(np.array(list(ranges), np.int64)).to_pylist()
    for (line, *words), row in zip(ranges.values(), own, strict=True):
        *_, misc, codes = row.split("\t")
        lines = [
            [*word, re.sub(":[^;]*", "", codes) if n else codes] for n, word in enumerate(words)
        ]
        if words and (usage := re.search("MweUsage=[^|]*", misc)):
            lines[0][-2] = f"{lines[0][-2]}|{usage[0]}".removeprefix("_|")
        texts.append("\n".join(map("\t".join, [[*line, "*"], *(lines or [[row]])])))
    places = np.arange(len(rows))
    places[list(ranges)] = len(rows) + np.arange(len(texts))
    return pa.concat_arrays([rows, pa.array(texts, pa.large_string())]).take(places)


def _opening(document: Document) -> str:
    date = f"# date = {document.date}\n" if document.date else ""
    fields = unpack_meta(document.meta).items()
    texts = ((_filled(name.replace("=", "_")), field_text(value)) for name, value in fields)
    meta = "".join(f"# meta::{name} = {_filled(text)}\n" for name, text in texts if text)
    return f"# newdoc id = {_filled(str(document.id))}\n{date}{meta}"


def _filled(value: str, space: str = " ") -> str:
    """Put a value on one line. No field may be empty."""
    return space.join(value.split()) or "_"


def _conllu_columns(
    tokens: Tokens, kept: Bools, ids: Ints, targets: Ints, usages: Column
) -> Iterator[Column]:
    """Yield the ten columns of CoNLL-U, with a row for every token."""
    empty = Column.filled("_", len(tokens))
    yield _numerals(ids)
    yield tokens.orth.map(_filled)
    yield tokens.lemmas.map(_filled)
    for name in ("POS", "TAG", "MORPH"):
        yield tokens.strings.get(name, empty).map(lambda tag: _filled(tag, "_"))
    yield from _tree(tokens, kept, targets) if "DEP" in tokens.strings else (empty, empty)
    yield empty
    joined = ~tokens.spaces & np.append(kept[1:], False)
    joined[tokens.bounds[tokens.bounds > 0] - 1] = False
    for at, (line, *words) in _ranges(tokens).items():  # the range's own line says that
        first, last = map(int, line[_ID].split("-"))
        joined[at : at + (1 if words else last - first + 1)] = False
    notes = [
        "|".join(filter(None, [usage and f"MweUsage={usage}", space])) or "_"
        for usage in usages.values
        for space in ("", "SpaceAfter=No")
    ]
    yield Column(2 * usages.codes + joined, notes)


def _tree(tokens: Tokens, kept: Bools, ids: Ints) -> tuple[Column, Column]:
    """Return HEAD and DEPREL. A word that hangs on white space goes to the next word above."""
    own, heads = np.arange(len(tokens)), tokens.heads
    for _ in range(len(tokens).bit_length()):  # each step doubles the distance climbed
        heads = np.where(kept[heads], heads, heads[heads])
    numbers = np.where(heads == own, 0, ids[heads])
    relations = tokens.strings["DEP"].map(lambda name: _filled(name, "_"))
    unparsed = relations.isin({"_"})
    return (
        _replaced(_numerals(numbers), unparsed, "_"),
        _replaced(relations, (numbers == 0) & ~unparsed, "root"),
    )


def _numerals(numbers: Ints) -> Column:
    return Column(numbers, list(map(str, range(numbers.max(initial=0) + 1))))


def _replaced(column: Column, rows: Bools, value: str) -> Column:
    return column.put(rows, Column.filled(value, int(rows.sum())))


def _expression_codes(occurrences: Iterable[Occurrence], sentences: Ints) -> tuple[Column, Column]:
    """Number each sentence's expressions. The first member has the category, and any usage."""
    codes: defaultdict[int, list[str]] = defaultdict(list)
    usages: defaultdict[int, list[str]] = defaultdict(list)
    counts: Counter[int] = Counter()
    for (first, *others), usage in sorted(occurrences):
        sentence = sentences[first]
        counts[sentence] += 1
        codes[first].append(f"{counts[sentence]}:{usage if usage in _CATEGORIES else 'VID'}")
        if usage:
            usages[first].append(f"{counts[sentence]}:{_RESERVED.sub('_', usage)}")
        for member in others:
            if sentences[member] == sentence:
                codes[member].append(str(counts[sentence]))
    return _sparse(codes, len(sentences), "*"), _sparse(usages, len(sentences), "")


def _sparse(entries: Mapping[int, list[str]], size: int, empty: str) -> Column:
    rows = np.zeros(size, np.int64)
    rows[list(entries)] = np.arange(1, len(entries) + 1)
    return Column.of([empty, *map(";".join, entries.values())])[rows]
