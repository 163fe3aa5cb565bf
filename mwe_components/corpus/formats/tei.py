"""Reading TEI: each text without its header and notes, dated by its source."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from lxml import etree

from ...errors import MweError
from ...settings import CorpusSettings
from ..dates.parsing import parse_date
from ..files import limits
from ..files.opening import open_bytes, uncompressed
from .rows import Entry

_ROOT = re.compile(rb"<(?:\w+:)?(?:TEI|TEI\.2|teiCorpus(?:\.2)?)[\s>]")
_ID = "{http://www.w3.org/XML/1998/namespace}id"
_FIELDS = {
    "title": "titleStmt/{*}title",
    "author": "fileDesc/{*}titleStmt/{*}author",
    "publisher": "sourceDesc//{*}publisher",
    "place": "sourceDesc//{*}pubPlace",
    "keywords": "keywords//{*}term",
}
# Where the date of the source may be, best first. The electronic edition's is in none of these.
_DATES = [
    ["sourceDesc//{*}date", "sourceDesc//{*}origDate", "creation/{*}date"],
    ["correspAction[@type='sent']/{*}date", "setting//{*}date", "docDate"],
]
_NOT_OF_THE_SOURCE = re.compile(r"author|editor|pers|birth|death|respStmt|note|(?i:digital|access)")
# The stylesheet marks the ends of paragraphs and lines, and the breaks within words.
_CLEANING = [
    (re.compile(r"[ \t\r\n]+"), " "),
    (re.compile("[-\xad¬]? ?\u2060 ?"), ""),
    (re.compile("[ \u2028]*\u2029[ \u2028\u2029]*"), "\n\n"),
    (re.compile(" ?\u2028[ \u2028]*"), "\n"),
]


def is_tei(start: bytes) -> bool:
    """Tell TEI from other XML by a file's first bytes."""
    return bool(_ROOT.search(start.replace(b"\0", b"")))


def read_tei(path: Path, settings: CorpusSettings) -> Iterator[Entry]:
    """Yield each `<TEI>` element's text, with its id, its date, and what its header says of it."""
    parser = etree.XMLParser(resolve_entities="internal", huge_tree=True, collect_ids=False)
    try:
        with open_bytes(path) as file:
            data = file.read(limits.UNPACKED_BYTES + 1)
        if len(data) > limits.UNPACKED_BYTES:
            raise limits.too_large(str(path), limits.UNPACKED_BYTES, "bytes")
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise MweError(f"{path}: not well-formed XML: {error.msg}.") from error
    texts = list(root.iter("{*}TEI", "{*}TEI.2"))
    for number, element in enumerate(texts, 1):
        stem = uncompressed(path).stem + f":{number}" * (len(texts) > 1)
        fields = {"id": element.get(_ID) or element.get("id") or stem, "date": _date(element)}
        fields |= _described(element)
        text = str(_stylesheet()(element))
        for pattern, replacement in _CLEANING:
            text = pattern.sub(replacement, text)
        yield element.sourceline, fields, text.strip()


@cache
def _stylesheet() -> Any:
    return etree.XSLT(etree.fromstring((files(__package__) / "tei.xsl").read_bytes()))


def _described(element: Any) -> dict[str, Any]:
    """Gather the title, the author and the like, any keywords, and what `textDesc` classifies."""
    header = element.find("{*}teiHeader")
    if header is None:
        return {}
    found = {name: header.findall(f".//{{*}}{path}") for name, path in _FIELDS.items()}
    texts = {
        n: [" ".join("".join(e.itertext()).split()) for e in each] for n, each in found.items()
    }
    fields: dict[str, Any] = {name: each[0] for name, each in texts.items() if each}
    fields |= {name: texts[name] for name in ("author", "keywords") if len(texts[name]) > 1}
    classes = header.iterfind(".//{*}textDesc/*[@key]")
    return fields | {etree.QName(each).localname: each.get("key") for each in classes}


def _date(element: Any) -> str | None:
    """Return the earliest date of the source, since a header may also list reprints."""
    for paths in _DATES:
        found = (date for path in paths for date in element.iterfind(f".//{{*}}{path}"))
        dates = [date for date in map(_written, filter(_is_of_source, found)) if date]
        if dates:
            return min(dates, key=lambda date: (date[:4], -len(date), date))
    return None


def _is_of_source(date: Any) -> bool:
    around = [date, *date.iterancestors()]
    names = (f"{etree.QName(each).localname} {each.get('type', '')}" for each in around)
    return not any(map(_NOT_OF_THE_SOURCE.match, " ".join(names).split()))


def _written(date: Any) -> str | None:
    """Read a date element. Of "anno Dom. 1642", and other loose wording, take the year."""
    values = map(date.get, ("when", "when-iso", "value", "from", "notBefore"))
    written = next(filter(None, values), "".join(date.itertext()))
    try:
        return parse_date(written)
    except MweError:
        year = re.search(r"(?<!\d)(?:1\d|20)\d\d(?!\d)", written)
        return year[0] if year else None
