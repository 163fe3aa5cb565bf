"""Writing PARSEME's .cupt format: CoNLL-U with a column that numbers the expressions."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..annotations import Document
from ..arrays import Bools, Ints, rank_in_run, run_starts
from ..matching.column import Column
from ..matching.lexicon import Kind
from ..matching.tokens import Tokens

_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
_RESERVED = re.compile(r"[;:,\s]+")


class Occurrence(NamedTuple):
    """The indices of an occurrence's tokens, in order, and its category."""

    members: list[int]
    category: str


class Sentence(NamedTuple):
    """The comments that open a document, if this sentence does, and the lines after its id."""

    document_id: str
    opening: str
    lines: str


def sentences_of(tokens: Tokens, occurrences: Iterable[Occurrence]) -> list[Sentence]:
    """Write out a shard's sentences. The format has no tokens for white space."""
    kept = (tokens.kinds != Kind.SPACE) & (tokens.kinds != Kind.BLANK_LINE)
    index = np.flatnonzero(kept)
    sentences = np.cumsum(tokens.sentence_starts, dtype=np.int64)
    firsts = run_starts(sentences[index])
    ids = np.zeros(len(tokens), np.int64)
    ids[index] = rank_in_run(sentences[index]) + 1
    columns = [*_conllu_columns(tokens, kept, ids), _expression_codes(occurrences, sentences)]
    tab, line_end = pa.array(["\t", "\n"], pa.large_string())
    rows = pc.binary_join_element_wise(*(column[index].to_arrow() for column in columns), tab)
    bounds = np.append(firsts, len(index))
    bodies = pc.binary_join(pa.LargeListArray.from_arrays(bounds, rows), line_end).to_pylist()
    texts = tokens.texts(index[firsts], index[bounds[1:] - 1] + 1).to_pylist()

    written, previous = [], None
    numbers = tokens.document_of(index[firsts]).tolist()
    for number, text, body in zip(numbers, texts, bodies, strict=True):
        document, lines = tokens.documents[number], f"# text = {_filled(text)}\n{body}"
        opening = _opening(document) if number != previous else ""
        written.append(Sentence(_filled(str(document.id), "_"), opening, lines))
        previous = number
    return written


def write_sentences(shards: Iterable[list[Sentence]], file: BinaryIO) -> None:
    """Write the file. Sentences are numbered here, since documents can share an id."""
    file.write(f"# global.columns = {_COLUMNS}\n".encode())
    counts: Counter[str] = Counter()
    for sentences in shards:
        for name, opening, lines in sentences:
            counts[name] += 1
            block = f"{opening}# source_sent_id = . . {name}-{counts[name]}\n{lines}\n\n"
            file.write(unicodedata.normalize("NFC", block).encode())


def _opening(document: Document) -> str:
    date = f"# date = {document.date}\n" if document.date else ""
    return f"# newdoc id = {_filled(str(document.id))}\n{date}"


def _filled(value: str, space: str = " ") -> str:
    """Put a value on one line. No field may be empty."""
    return space.join(value.split()) or "_"


def _conllu_columns(tokens: Tokens, kept: Bools, ids: Ints) -> Iterator[Column]:
    """Yield the ten columns of CoNLL-U, with a row for every token."""
    empty = Column.filled("_", len(tokens))
    yield _numerals(ids)
    yield tokens.orth.map(_filled)
    yield tokens.lemmas.map(_filled)
    for name in ("POS", "TAG", "MORPH"):
        yield tokens.strings.get(name, empty).map(lambda tag: _filled(tag, "_"))
    yield from _tree(tokens, kept, ids) if "DEP" in tokens.strings else (empty, empty)
    yield empty
    joined = ~tokens.spaces & np.append(kept[1:], False)
    joined[tokens.bounds[tokens.bounds > 0] - 1] = False
    yield Column(joined.astype(np.int8), ["_", "SpaceAfter=No"])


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


def _expression_codes(occurrences: Iterable[Occurrence], sentences: Ints) -> Column:
    """Number each sentence's expressions. An expression's first member also has its category."""
    codes: defaultdict[int, list[str]] = defaultdict(list)
    counts: Counter[int] = Counter()
    for (first, *others), category in sorted(occurrences):
        sentence = sentences[first]
        counts[sentence] += 1
        codes[first].append(f"{counts[sentence]}:{_RESERVED.sub('_', category)}")
        for member in others:
            if sentences[member] == sentence:
                codes[member].append(str(counts[sentence]))
    rows = np.zeros(len(sentences), np.int64)
    rows[list(codes)] = np.arange(1, len(codes) + 1)
    return Column.of(["*", *map(";".join, codes.values())])[rows]
