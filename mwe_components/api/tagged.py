"""The formats in which tagged text is written."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..corpus import shards
from ..matching.column import Column
from ..matching.lexicon import Kind
from ..matching.matches import Matches
from ..matching.tokens import Tokens
from ..pipeline.component import Component
from .tables import write_rows

_CUPT = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE"
_RESERVED = re.compile(r"[;:,\s]+")


@dataclass(frozen=True, eq=False)
class Tagged:
    """What one component found in a shard. It is `final` unless another labels it further."""

    component: Component
    matches: Matches
    probabilities: Floats | None
    final: bool = True


@dataclass(frozen=True)
class Format:
    """`convert` runs on each shard in a worker, and `write` joins the parts in a file."""

    convert: Callable[[Sequence[Tagged], Sequence[str]], Any]
    write: Callable[[Iterable[Any], BinaryIO], None]


def _table(results: Sequence[Tagged], annotation: Sequence[str]) -> pd.DataFrame:
    """List the occurrences in text order, with the columns of occurrences.csv."""
    final = [each for each in results if each.final]
    lines = pd.concat(each.matches.lines(each.probabilities, labelled=True) for each in final)
    order = np.argsort(np.concatenate([each.matches.first for each in final]), kind="stable")
    return lines.iloc[order]


def _write_csv(tables: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    for number, table in enumerate(tables):
        write_rows(table, file, header=not number)


def _write_jsonl(tables: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    for table in tables:
        if len(table):
            table.to_json(
                file, orient="records", lines=True, force_ascii=False, double_precision=15
            )


def _docbin(results: Sequence[Tagged], annotation: Sequence[str]) -> dict[str, Any]:
    tokens = results[0].matches.words.tokens
    # A span that is set again replaces the one that the input had.
    marks = [{(m.start, m.end, m.key, m.expression): m for m in d.marks} for d in tokens.documents]
    for each in results:
        found = each.matches.marks(
            each.component.spans_key, each.component.window, each.probabilities
        )
        for document, mark in zip(each.matches.documents.tolist(), found, strict=True):
            marks[document][mark.start, mark.end, mark.key, mark.expression] = mark
    documents = [
        document._replace(marks=tuple(own.values()))
        for document, own in zip(tokens.documents, marks, strict=True)
    ]
    keys = [each.component.spans_key for each in results]
    return shards.message(replace(tokens, documents=documents), annotation, keys)


def _cupt(results: Sequence[Tagged], annotation: Sequence[str]) -> bytes:
    """Write PARSEME's format. An expression's category is its usage, or else MWE."""
    tokens = results[0].matches.words.tokens
    kept = (tokens.kinds != Kind.SPACE) & (tokens.kinds != Kind.BLANK_LINE)
    index = np.flatnonzero(kept)
    sentences = np.cumsum(tokens.sentence_starts)[index]
    firsts = np.flatnonzero(np.diff(sentences, prepend=-1))
    numbers = np.zeros(len(tokens), np.int64)
    numbers[index] = (
        np.arange(len(index)) - np.repeat(firsts, np.diff(firsts, append=len(index))) + 1
    )

    def cells(column: Column | None) -> list[str]:
        column = Column.filled("", len(tokens)) if column is None else column
        return column[index].map(lambda value: " ".join(value.split()) or "_").to_list()

    strings = tokens.strings
    relations = (
        strings["DEP"].map(lambda name: name.replace("ROOT", "root")) if "DEP" in strings else None
    )
    heads = np.where(tokens.heads == np.arange(len(tokens)), 0, numbers[tokens.heads])
    joined = (
        ~tokens.spaces
        & np.append(kept[1:], False)
        & ~np.isin(np.arange(len(tokens)) + 1, tokens.bounds)
    )
    columns = [
        map(str, numbers[index].tolist()),
        *map(cells, [tokens.orth, tokens.lemmas, *map(strings.get, ["POS", "TAG", "MORPH"])]),
        map(str, heads[index].tolist()) if relations else cells(None),
        cells(relations),
        cells(None),
        cells(Column(joined.astype(np.int8), ["", "SpaceAfter=No"])),
        cells(_expression_codes(results, tokens)),
    ]
    rows = list(map("\t".join, zip(*columns, strict=True)))

    blocks, previous = [], None
    documents = tokens.document_of(index[firsts]).tolist()
    for number, (start, end) in zip(
        documents, pairwise([*firsts.tolist(), len(rows)]), strict=True
    ):
        document, name = (
            tokens.documents[number],
            " ".join(str(tokens.documents[number].id).split()),
        )
        if number != previous:
            blocks.append(
                f"# newdoc id = {name}\n" + f"# date = {document.date}\n" * bool(document.date)
            )
            previous, sentence = number, 0
        sentence += 1
        text = " ".join(
            tokens.text[tokens.offsets[index[start]] : tokens.offsets[index[end - 1] + 1]].split()
        )
        comments = f"# source_sent_id = . . {name.replace(' ', '_')}-{sentence}\n# text = {text}\n"
        blocks.append(comments + "\n".join(rows[start:end]) + "\n\n")
    return "".join(blocks).encode()


def _expression_codes(results: Sequence[Tagged], tokens: Tokens) -> Column:
    """Number each sentence's expressions. An expression's first member also has its category."""
    found = sorted(
        (sorted(set(members)), label if each.probabilities is not None else "MWE")
        for each in results
        if each.final
        for members, label in zip(
            each.matches.words.index[each.matches.members].tolist(),
            each.matches.labels.to_list(),
            strict=True,
        )
    )
    sentences = np.cumsum(tokens.sentence_starts)
    codes: dict[int, list[str]] = {}
    counts: dict[int, int] = {}
    for (first, *others), category in found:
        number = counts[sentences[first]] = counts.get(sentences[first], 0) + 1
        codes.setdefault(first, []).append(f"{number}:{_RESERVED.sub('_', category)}")
        for member in others:
            if sentences[member] == sentences[first]:
                codes.setdefault(member, []).append(str(number))
    cells = Column.of(["*", *map(";".join, codes.values())])
    rows = np.zeros(len(tokens), np.int64)
    rows[list(codes)] = np.arange(1, len(codes) + 1)
    return cells[rows]


def _write_cupt(parts: Iterable[bytes], file: BinaryIO) -> None:
    file.write(f"# global.columns = {_CUPT}\n".encode())
    file.writelines(parts)


FORMATS = {
    ".jsonl": Format(_table, _write_jsonl),
    ".csv": Format(_table, _write_csv),
    ".spacy": Format(_docbin, shards.write_joined),
    ".cupt": Format(_cupt, _write_cupt),
}
