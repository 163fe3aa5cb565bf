"""Reading the vertical files of CWB and Sketch Engine: a token or an XML tag on each line."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from xml.sax.saxutils import unescape

import numpy as np
import pyarrow.compute as pc
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ...arrays import Bools
from ...arrays.arrow import flags
from ...errors import MweError
from ...matching.tokens import Tokens
from ...settings import CorpusSettings
from ..files.cells import column_key
from ..files.opening import open_text
from .blocks import Block, Layout
from .rows import Entry, date_fields
from .token_lines import chunks_of, split_documents

_SAMPLE_TOKENS = 2000
# A token such as "<unknown>" has a tab after it, where a tag has a space or nothing.
_TAG = r"<[/?!A-Za-z_][^\t\n >]*(?: .*)?>"
_TOKEN = re.compile(rf"^(?! *{_TAG}[ \t]*$) *\S.*", re.MULTILINE)
_DOCUMENT = r"\n *<({})(?=[ >])(.*)"
_ATTRIBUTE = re.compile(r"""(?<!\S)([^\s=]+) *= *(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
# Without a semicolon, as in an address with "&copy=1", there is no reference.
_REFERENCE = re.compile(r"&#?\w+;")
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes:(.*?)-->")
_NAMES = {"WORD": "FORM", "POS": "XPOS", "TAG": "XPOS", "DEPHEAD": "HEAD", "DEP": "DEPREL"}
_ENTITIES = {"&quot;": '"', "&apos;": "'"}
_NO_LEMMA = ("<unknown>", "@card@", "@ord@", "[number]", "[url]", "__UNDEF__")
# Penn Treebank tags, and TreeTagger's variants, by their first two letters.
_PENN = {
    **{"NN": "NOUN", "NP": "PROPN", "JJ": "ADJ", "RB": "ADV", "RP": "ADP", "IN": "ADP"},
    **{"VB": "VERB", "VV": "VERB", "VH": "VERB", "MD": "AUX", "DT": "DET", "CD": "NUM"},
    **{"PR": "PRON", "PP": "PRON", "WP": "PRON", "CC": "CCONJ", "TO": "PART", "PO": "PART"},
}


def read_vertical(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield the attributes of each `<doc>` or `<text>` as fields, with its lines."""
    with open_text(path, settings.encoding) as file:
        chunks = chunks_of(file, bool)
        first = next(chunks, "")
        layout = Layout(_parse, _columns(path, first, settings.columns))
        heads = partial(_heads, _document_element(first, settings))
        yield from split_documents(path, layout, chain([first], chunks), heads, _TOKEN.search)


def _heads(element: str, chunk: str) -> Iterator[tuple[int, dict[str, str]]]:
    for tag in re.finditer(_DOCUMENT.format(element), "\n" + chunk):
        yield tag.start(), _attributes(tag[2])


def _attributes(tag: str) -> dict[str, str]:
    return {
        name: _REFERENCE.sub(lambda reference: html.unescape(reference[0]), "".join(values))
        for name, *values in _ATTRIBUTE.findall(tag)
    }


def _document_element(sample: str, settings: CorpusSettings) -> str:
    """Name the element that is a document. Of nested ones, it is the outermost with a date."""
    tags = re.findall(_DOCUMENT.format("doc|text|document|article"), "\n" + sample)
    dates = set(map(column_key, date_fields(settings)))
    dated = (name for name, rest in tags if dates & set(map(column_key, _attributes(rest))))
    return next(dated, tags[0][0] if tags else "doc|text")


def _columns(path: Path, sample: str, named: str | None) -> tuple[str, ...]:
    """Name the columns as the user or the file does, or else by what they hold."""
    lines = islice(_TOKEN.finditer(sample), _SAMPLE_TOKENS)
    rows = [line[0].rstrip(" \t").split("\t") for line in lines]
    width = mode(map(len, rows)) if rows else 0
    cells = list(zip(*(row for row in rows if len(row) == width), strict=True))
    if written := named or ((declared := _DECLARATION.search(sample)) and declared[1]):
        names = re.findall(r"[^\s,/]+", written.upper())  # a slash ends the name of a set
        columns = [_NAMES.get(name, name) for name in names]
        if "FORM" not in columns:
            raise MweError(f"{path}: --columns must list word, as in word,tag,lemma.")
    else:
        columns = ["FORM", *(_content(cells[0], column) for column in cells[1:])]
        if "LEMMA" not in columns and "LEMPOS" not in columns:
            columns = ["LEMMA" if name == "LOWER" else name for name in columns]
    for place, column in enumerate(cells[: len(columns)]):
        if columns[place] == "XPOS" and set(column) <= UNIVERSAL_TAGS.keys():
            columns[place] = "UPOS"
    return tuple(columns)


def _content(forms: Sequence[str], column: Sequence[str]) -> str:
    """Tell lemmas, which often equal their words, from tags."""
    pairs = [
        (f.lower(), cell.lower()) for f, cell in zip(forms, column, strict=True) if f.isalpha()
    ]
    if all(re.search("-[a-z]$", cell) for cell in column):
        return "LEMPOS"
    same = sum(form == cell for form, cell in pairs)
    if same > len(pairs) / 5:
        return "LOWER" if same == len(pairs) else "LEMMA"
    return "_" if all(cell.isdecimal() or cell == "_" for cell in column) else "XPOS"


def _parse(block: Block, lang: str) -> Tokens:
    """Turn the lines into tokens. `<s>` and `<p>` end sentences, and `<g/>` takes a space away."""

    def tags(pattern: str, among: Bools) -> Bools:
        found = among.copy()
        found[among] = flags(pc.match_substring_regex(block.lines.filter(among), "^ *" + pattern))
        return found

    opens = flags(pc.starts_with(pc.utf8_ltrim(block.lines, " "), "<"))
    is_tag = tags(_TAG + "$", opens)
    words = block.rows(~block.blank & ~is_tag)
    strings = words.attributes()
    if "LEMMA" not in strings and "LEMPOS" in block.columns:
        strings["LEMMA"] = words.column("LEMPOS").map(lambda lempos: lempos.rpartition("-")[0])
    strings["ORTH"] = strings["ORTH"].map(partial(unescape, entities=_ENTITIES))
    if "LEMMA" in strings:
        strings["LEMMA"] = strings["LEMMA"].map(_lemma)
    if lang == "en" and "TAG" in strings and "POS" not in strings:
        tagset = set(strings["TAG"].values)
        if tagset & {"NN", "NNS"}:
            strings["POS"] = strings["TAG"].map(_universal)

    sentences = tags(r"</?(?:s|sentence)[ >]", is_tag)
    breaks = sentences | block.blank | tags(r"</?(?:p|paragraph|head|u|doc|text)[ >]", is_tag)
    # In a document without sentence tags, the rule for raw text decides the rest.
    split = np.repeat(np.logical_or.reduceat(sentences, block.bounds[:-1]), np.diff(block.bounds))
    starts = np.where(words.after(breaks), 1, np.where(split[words.lines], -1, 0))
    spaces = ~np.roll(words.after(tags("<g ?/>", is_tag)), -1)
    return block.tokens(lang, words, strings, spaces, starts)


def _lemma(written: str) -> str:
    """Decode a lemma. Of a set such as `|lie|lay|`, take the first."""
    is_set = written.startswith("|") and written.endswith("|")
    lemma = unescape(written.split("|")[1] if is_set else written, _ENTITIES)
    return "" if lemma in _NO_LEMMA else lemma


def _universal(tag: str) -> str:
    if tag == "SENT" or not tag[:1].isalpha():
        return "PUNCT"
    return "PROPN" if tag.startswith("NNP") else _PENN.get(tag[:2], "X")
