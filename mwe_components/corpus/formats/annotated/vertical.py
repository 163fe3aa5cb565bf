"""Reading the vertical files of CWB and Sketch Engine: a token or an XML tag on each line."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain, count, islice
from pathlib import Path
from xml.sax.saxutils import unescape

import numpy as np
import pyarrow.compute as pc

from ....arrays import Bools
from ....arrays.arrow import flags
from ....matching.tokens import Tokens
from ....settings import CorpusSettings
from ...files.cells import column_key
from ...files.opening import open_text
from ..rows import Entry, date_fields, id_fields
from .blocks import Block, Layout
from .tag_sets import universal_tag
from .token_lines import chunks_of, split_documents
from .vertical_columns import columns_of

_SAMPLE_TOKENS = 2000
# A token such as "<unknown>" has a tab after it, where a tag has a space or nothing.
_TAG = r"<[/?!A-Za-z_][^\t\n >]*(?: .*)?>"
_TOKEN = re.compile(rf"^(?! *{_TAG}[ \t]*$) *\S.*", re.MULTILINE)
_USUAL_DOCUMENT = re.compile(r"^ *<(doc|text|document|article)[ >]", re.MULTILINE)
_ATTRIBUTE = re.compile(r"""(?<!\S)([^\s=]+) *= *(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
# Without a semicolon, as in an address with "&copy=1", there is no reference.
_REFERENCE = re.compile(r"&#?\w+;")
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes:(.*?)-->")
_ELEMENT = "<element>"  # a key that no attribute has, for the element that gave the id
_ENTITIES = {"&quot;": '"', "&apos;": "'"}
_NO_LEMMA = ("<unknown>", "@card@", "@ord@", "[number]", "[url]", "__UNDEF__", "\0")


def read_vertical(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield each document's attributes, and those of the elements around it, with its lines."""
    with open_text(path, settings.encoding) as file:
        chunks = chunks_of(file, bool)
        first = next(chunks, "")
        sample = [line[0] for line in islice(_TOKEN.finditer(first), _SAMPLE_TOKENS)]
        named = settings.columns or ((declared := _DECLARATION.search(first)) and declared[1])
        layout = Layout(parse_vertical, *columns_of(path, sample, named, settings.lang or "xx"))
        heads, parts = _Heads(first, settings), Counter[str]()
        for line, fields, lines in split_documents(
            path, layout, chain([first], chunks), heads, _TOKEN.search
        ):
            row = dict(fields)
            # The parts of an element share its id, so they are numbered from the second.
            if (key := row.pop(_ELEMENT, None)) and (name := heads.id_field(row)):
                parts[key] += 1
                row[name] += f":{parts[key]}" * (parts[key] > 1)
            yield line, row, lines


class _Heads:
    """Starts a document wherever a dated element, or a `<doc>` or the like, opens or closes.

    The date of `<corpus>` is that of its release, and no document's.
    """

    def __init__(self, sample: str, settings: CorpusSettings) -> None:
        usual = _USUAL_DOCUMENT.search(sample)
        self._names = {usual[1]} if usual else {"doc", "text"}
        self._ids = set(map(column_key, id_fields(settings)))
        dates = (re.escape(column_key(name)).replace("_", "[-_]") for name in date_fields(settings))
        self._dated = re.compile(
            rf"\n *<(?!corpus )([\w:.-]+) (?:.* )?(?i:{'|'.join(dates) or '(?!)'}) *="
        )
        self._open: list[tuple[str, dict[str, str]]] = [("", {})]
        self._count = count()

    def __call__(self, chunk: str) -> Iterator[tuple[int, dict[str, str]]]:
        text = "\n" + chunk
        firsts = {tag[1]: tag.start() for tag in reversed(list(self._dated.finditer(text)))}
        self._names.update(name for name, at in firsts.items() if not _in_sentence(text, at))
        names = "|".join(map(re.escape, self._names))
        for tag in re.finditer(rf"\n *<(/?)({names})(?=[ >])(.*)", text):
            opened = [name for name, _ in self._open]
            if tag[2] in opened:  # also if it was never closed
                del self._open[opened.index(tag[2]) :]
            if not tag[1]:
                own: dict[str, str] = _attributes(tag[3])
                if self.id_field(own):
                    own[_ELEMENT] = f"element {next(self._count)}"
                self._open.append((tag[2], self._inherited(own) | own))
            yield tag.start(), self._open[-1][1]

    def id_field(self, fields: Mapping[str, str]) -> str | None:
        """Name the field that holds the id, if there is one."""
        return next((name for name in fields if column_key(name) in self._ids), None)

    def _inherited(self, own: Mapping[str, str]) -> dict[str, str]:
        """Return the enclosing element's fields. Its `date` must not hide this one's `year`."""
        hidden = {"date"} if "year" in map(column_key, own) else set()
        return {k: v for k, v in self._open[-1][1].items() if column_key(k) not in hidden}


def _in_sentence(text: str, place: int) -> bool:
    """Tell an element such as `<entity date="1990">`, which marks a phrase."""
    opened = max(text.rfind(tag, 0, place) for tag in ("<s>", "<s ", "<sentence"))
    return opened > max(text.rfind(tag, 0, place) for tag in ("</s>", "</sentence>"))


def _attributes(tag: str) -> dict[str, str]:
    return {
        name: _REFERENCE.sub(lambda reference: html.unescape(reference[0]), "".join(values))
        for name, *values in _ATTRIBUTE.findall(tag)
    }


def parse_vertical(block: Block, lang: str) -> Tokens:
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
    if block.layout.tag_set and "TAG" in strings:
        strings["POS"] = strings["TAG"].map(partial(universal_tag, block.layout.tag_set))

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
