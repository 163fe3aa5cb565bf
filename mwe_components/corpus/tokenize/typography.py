"""Rewriting what would mislead spaCy's rules: markup, glued symbols, broken words and the like."""

from collections.abc import Container, Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

import regex

from ...matching.lexicon import NOTE_MARK, SUPERSCRIPTS, is_known, stop_words
from ...matching.spelling import (
    ENTITY,
    INVISIBLE,
    LINE_END_BREAK,
    TAG,
    TYPES_REMEMBERED,
    fold,
    visible,
)

_LETTERS = r"[\p{L}\p{M}]{1,40}+"
_BEFORE, _AFTER = rf"(?<=(?P<before>{_LETTERS}))", rf"(?=(?P<after>{_LETTERS}))"
_PUNCTUATION = r"[^\w\s]{0,5}"
# Each of these becomes a token of its own.
_APART = [
    NOTE_MARK,
    r"(?i:<br[ /]*>){2,}",
    TAG,
    rf"{SUPERSCRIPTS}(?<!(?:\d|\b[kcdm]?m).){SUPERSCRIPTS}*",  # not in 10² or km²
    r"--+|[‒—―⸺⸻]+|(?<!\d)–|–(?!\d)",
    r"""(?<![^\s,;:!?"“”‘’()\[\]])-(?=\p{L})|(?<=\w)-(?=["“”‘(])""",
    r"(?=[\p{So}†‡•§¶→←])(?!°)\X",
    r"(?<![\w*])[*_]++(?=\S)|(?<=[^\s*_])[*_]++(?!\w)",
    r"(?<![\w|~^=])[|~^=]++(?=\p{L})|(?<=\p{L})[|~^=]++(?!\w)",
    # Punctuation that lacks its space. Hebrew writes abbreviations with a quotation mark.
    r"""(?=[;!?()\[\]{}"“”„«»‹›…]|\.\.|(?<!\d),|,(?!\d))"""
    rf"(?<=[^\W\p{{Hebrew}}]{_PUNCTUATION})(?:\.++|.)(?={_PUNCTUATION}\w)",
    r"(?<=\p{L}{2})[.:](?=\d{1,3}(?!\S))",  # before a footnote's number
    rf"{INVISIBLE}+",
]
_RULES = {
    "address": r"(?:https?://|www\.)[^\s<>\"]+(*SKIP)(*FAIL)",
    "line_end": rf"(?={LINE_END_BREAK}){_BEFORE}{LINE_END_BREAK}{_AFTER}",
    "seam": rf"(?=[\u200b<]){_BEFORE}(?:\u200b|</?(?!br|p>)\w+>){_AFTER}",
    "hidden": rf"(?<=[\p{{L}}\p{{M}}]){INVISIBLE}+(?=\p{{L}})",
    "entity": ENTITY,
    "apart": "|".join(_APART),
    "decomposed": r"\p{L}[\p{NFC_QC=Maybe}\p{NFC_QC=No}]\p{M}*",
    "capitals": r"\b\p{Lu}++(?:['’]\p{Lu}+\b|(?<=\p{Lu}{2})\.)",
}
# The first line passes quickly over the characters at which no rule starts.
_IRREGULAR = regex.compile(
    r"[a-z ]+(?=[a-z ]{5})(*SKIP)(*FAIL)|(?![a-z ][ -~](?<!ht|ww))(?:"
    + "|".join(f"(?P<{name}>{rule})" for name, rule in _RULES.items())
    + ")"
)
_SEPARATORS = regex.compile("[\x1c-\x1f]")  # white space to spaCy, but not to these rules


class Edit(NamedTuple):
    """The tokenizer reads `new` for the text from `start` to `end`. A space makes that a token."""

    start: int
    end: int
    new: str


def edits_for(text: str, lang: str, special_cases: Container[str]) -> Iterator[Edit]:
    """List the edits that a text needs, in order. Most need none."""
    for match in _IRREGULAR.finditer(_SEPARATORS.sub("\v", text)):
        old, rule = match[0], next(name for name in _RULES if match[name])
        if rule == "line_end":
            new = "" if _is_broken(match["before"], old, match["after"], lang) else old
        elif rule == "seam":
            new = "" if is_known(match["before"] + match["after"], lang) else " "
        elif rule == "entity":
            new = visible(old)
            new = " " if new != old and (new.isspace() or _IRREGULAR.fullmatch(new)) else new
        elif rule == "decomposed":  # spaCy's rules take an accent for no letter
            new = normalize("NFC", old)
        elif rule == "capitals":  # "DON'T" and "ST." are split as "Don't" and "St." are
            new = old.capitalize() if old.capitalize() in special_cases else old
        else:
            new = "" if rule == "hidden" else " "
        if new != old:
            yield Edit(match.start(), match.end(), new)


@lru_cache(TYPES_REMEMBERED)
def _is_broken(before: str, joint: str, after: str, lang: str) -> bool:
    """Tell a word that a line's end broke, as in "govern-ment", from a compound or a dash."""
    if joint[0] in "\xad¬":
        return True
    if (after[0].isupper() and not before.isupper()) or is_known(f"{before}-{after}", lang):
        return False
    if is_known(before + after, lang):
        return "\n" in joint or len(before) > 1
    if joint.count("\n") != 1 or fold(after, lang) in stop_words(lang):  # "pre- and post-war"
        return False
    return not (is_known(before, lang) and is_known(after, lang))
