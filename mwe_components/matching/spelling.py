"""The one definition of when two spellings are the same word."""

import html
from functools import lru_cache
from unicodedata import normalize

import regex

TYPES_REMEMBERED = 1 << 18

# Patterns for what may stand in a text without being part of its words.
TAG = (
    r"<!--[^<>]*-->|</?[A-Za-z][A-Za-z0-9_:-]*"
    r"""(?:[ \t\r\n]+[A-Za-z0-9_:-]+ *= *(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*[ \t\r\n]*/?>"""
)
ENTITY = r"&(?:amp;)*#?[0-9A-Za-z]{1,31};"
INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1b\x7f]"
LINE_END_BREAK = "[-‐\xad¬⸗][ \t\r\n\f]+"

_ENTITY = regex.compile(ENTITY)
# Persian and the Indic scripts need the two joiners to be displayed properly.
_UNSEEN = regex.compile(rf"{TAG}|(?<=\w){LINE_END_BREAK}(?=\w)|(?![\u200c\u200d]){INVISIBLE}")
_LOOK_ALIKES = str.maketrans("’‘ʼ´`‐‑⸗ꝛ", "'''''---r", "\u200c\u200d\u0640")
# A hyphen at the end of a line, or the full stop of "Mr." but not of "U.S."
_ENDING = regex.compile(r"(?<=\w)-+(?!\S)|\.(?<=(?<!\S)\w+\.)(?!\S)")
_FINAL_SIGMA = regex.compile(r"(?<=\w)σ\b")
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_LANGUAGE_RULES = {
    "tr": {"I": "ı"},
    "az": {"I": "ı"},
    "ro": {"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
    "de": {"\u0364": "\u0308"},  # old prints write an umlaut as a small e
}
_CAPITALS_DROP_ACCENTS = ("fr", "el", "es", "it")


@lru_cache(TYPES_REMEMBERED)
def visible(token: str) -> str:
    """Return a token as a reader sees it: without markup, invisible characters or a line break."""
    if token.isascii() and token.isalnum():
        return token
    return _UNSEEN.sub("", _ENTITY.sub(lambda entity: _decoded(entity[0]), token))


def _decoded(entity: str) -> str:
    """Turn `&eacute;` into `é`, also if it was escaped twice."""
    decoded = html.unescape(entity.replace("amp;", "") if entity.count(";") > 1 else entity)
    return entity if decoded != ";" and decoded.endswith(";") else decoded


def standard(token: str) -> str:
    """Return the visible token in standard characters: no long s, ligature or curly apostrophe."""
    if token.isascii() and token.isalnum():
        return token
    text = visible(token).translate(_LOOK_ALIKES)
    return normalize("NFKC", text) if any(map(str.isalnum, text)) else text


@lru_cache(TYPES_REMEMBERED)
def fold(word: str, lang: str = "") -> str:
    """Return the form under which words match: Unicode's NFKC and case folding.

    Unlike Unicode, this keeps ß apart from ss, and ends a Greek word in ς.
    """
    if word.isascii() and word.isalnum() and not ("I" in word and lang in _LANGUAGE_RULES):
        return word.lower()
    text = standard(word) or word
    for old, new in _LANGUAGE_RULES.get(lang, {}).items():
        text = text.replace(old, new)
    parts = text.replace("ẞ", "ß").split("ß")
    text = normalize("NFC", "ß".join(map(str.casefold, parts))).replace("i\u0307", "i")
    return _ENDING.sub("", _FINAL_SIGMA.sub("ς", text))


def in_capitals(word: str, lang: str) -> str:
    """Spell a folded word as capitals would: with ss for ß, or with e for é."""
    return bare_letters(word) if lang in _CAPITALS_DROP_ACCENTS else word.replace("ß", "ss")


@lru_cache(TYPES_REMEMBERED)
def bare_letters(word: str) -> str:
    """Drop all differences between two spellings that any language might ignore."""
    letters = _ACCENTS.sub("", normalize("NFD", fold(word)))
    return letters.replace("ß", "ss").replace("ı", "i")
