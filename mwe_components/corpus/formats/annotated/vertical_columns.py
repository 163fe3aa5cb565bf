"""Working out what the columns of a vertical file hold."""

import logging
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import mode

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ....errors import MweError
from ....matching.lexicon import lemmatizer
from ....matching.spelling import fold
from .tag_sets import tag_set_of

logger = logging.getLogger(__name__)

_NAMES = {"WORD": "FORM", "POS": "XPOS", "TAG": "XPOS", "DEPHEAD": "HEAD", "DEP": "DEPREL"}
_ADVICE = "Name the columns, as in --columns word,norm,tag,lemma."


def columns_of(
    path: Path, lines: Sequence[str], named: str | None, lang: str
) -> tuple[tuple[str, ...], str]:
    """Name the columns as they are `named`, or by what some lines hold. Also name the tag set."""
    rows = [line.rstrip(" \t").split("\t") for line in lines]
    width = mode(map(len, rows)) if rows else 0
    if named:
        names = re.findall(r"[^\s,/]+", named.upper())  # a slash ends the name of a set
        columns = [_NAMES.get(name, name) for name in names]
        if "FORM" not in columns:
            raise MweError(f"{path}: --columns must list word, as in word,tag,lemma.")
    else:
        columns = ["FORM"]
    place = columns.index("FORM")
    words = [row for row in rows if len(row) == width > place and row[place].isalpha()]
    cells = list(zip(*words, strict=True)) or [()] * width
    if not named:
        columns += [_content(cells[0], column) for column in cells[1:]]
        _settle_lemmas(path, columns, cells, lang)
    tag_set = _settle_tags(columns, cells)
    return tuple(columns), tag_set


def _content(forms: Sequence[str], column: Sequence[str]) -> str:
    """Tell lemmas, which often equal their words, from tags."""
    if column and all(re.search("-[a-z]$", cell) for cell in column):
        return "LEMPOS"
    if tag_set_of(column):
        return "XPOS"
    same = sum(fold(f) == fold(cell.strip("|")) for f, cell in zip(forms, column, strict=True))
    if same > len(forms) / 5:
        return "LOWER" if same == len(forms) else "LEMMA"
    return "_" if all(cell.isdecimal() or cell in "_" for cell in column) else "XPOS"


def _settle_lemmas(
    path: Path, columns: list[str], cells: Sequence[Sequence[str]], lang: str
) -> None:
    """Keep one column of lemmas. Unlike modern spellings, they are a dictionary's base forms."""
    if "LEMMA" not in columns and "LEMPOS" not in columns and "LOWER" in columns:
        columns[columns.index("LOWER")] = "LEMMA"
    places = [place for place, name in enumerate(columns) if name == "LEMMA"]
    distinct = {tuple(map(fold, cells[place])): place for place in reversed(places)}
    if len(distinct) < 2:
        return
    lemma_of = lemmatizer(lang)
    bases = {p: sum(fold(lemma_of(w)) == w for w in words) for words, p in distinct.items()}
    best = sorted(place for place in bases if bases[place] == max(bases.values()))
    if len(best) > 1:
        numbers = " and ".join(str(place + 1) for place in best)
        raise MweError(f"{path}: columns {numbers} both look like lemmas. {_ADVICE}")
    for place in {*places} - {*best}:
        columns[place] = "_"


def _settle_tags(columns: list[str], cells: Sequence[Sequence[str]]) -> str:
    """Mark a column of universal tags, and prefer a column whose tag set is known."""
    tags = {p: cells[p] for p, name in enumerate(columns[: len(cells)]) if name == "XPOS"}
    for place, column in tags.items():
        if column and set(column) <= UNIVERSAL_TAGS.keys():
            columns[place] = "UPOS"
    if "UPOS" in columns or not any(tags.values()):
        return ""
    for place, column in tags.items():
        if tag_set := tag_set_of(column):
            return tag_set
        if place != max(tags) and any(map(tag_set_of, tags.values())):
            columns[place] = "_"
    _warn_of_unknown_tags(min(tags) + 1)
    return ""


@cache  # once, and not for each file
def _warn_of_unknown_tags(column: int) -> None:
    logger.warning(
        f"The tags in column {column} are not universal, Penn Treebank or CLAWS tags, so they give "
        f"no typed pairs. If that column holds something else: {_ADVICE}"
    )
