"""What can be said of a word type without its context, in any language."""

import re
import unicodedata
from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache

import simplemma
from spacy.attrs import LIKE_NUM
from spacy.lang.lex_attrs import is_punct
from spacy.pipeline import Sentencizer
from spacy.util import get_lang_class

# No folded word is in upper case, so these cannot clash with a function word.
EDGE, CONTENT = "EDGE", "CONTENT"

TYPES_REMEMBERED = 1 << 18
_HYPHENS = "-‐‑"
_INVISIBLE = "\0\xad\u200b\u2060\ufeff"
_PLAIN = str.maketrans("’‘ʼ‐‑", "'''--", _INVISIBLE)
_LONGEST_LEMMA = 100
_SENTENCE_ENDS = frozenset(Sentencizer.default_punct_chars)
_BLANK_LINE = re.compile(r"\n\s*\n|\r\r|\u2029")


class Kind(IntEnum):
    """The part that a token plays in splitting text into sentences and runs of words."""

    WORD = 0
    SYMBOL = 1
    SPACE = 2
    BLANK_LINE = 3
    PUNCTUATION = 4
    HYPHEN = 5
    SENTENCE_END = 6


@lru_cache(TYPES_REMEMBERED)
def token_kind(token: str) -> int:
    """Classify a token. A word is anything with a letter or a digit."""
    if any(map(str.isalnum, token)):
        return Kind.WORD
    if token.isspace():
        return Kind.BLANK_LINE if _BLANK_LINE.search(token) else Kind.SPACE
    if token in _SENTENCE_ENDS:
        return Kind.SENTENCE_END
    if token in set(_HYPHENS):
        return Kind.HYPHEN
    return Kind.PUNCTUATION if is_punct(token) else Kind.SYMBOL


@lru_cache(TYPES_REMEMBERED)
def fold(word: str) -> str:
    """Return the form under which words match: lower case, composed, with plain apostrophes."""
    folded = unicodedata.normalize("NFC", word.lower()).translate(_PLAIN)
    # A hyphen at the end of a line stays attached to the word before it.
    return folded.rstrip("-") if token_kind(word) == Kind.WORD else folded


@lru_cache(TYPES_REMEMBERED)
def describe(token: str) -> tuple[int, str]:
    """Return a token's kind and its folded form, in one look-up."""
    return int(token_kind(token)), fold(token)


@cache
def lemmatizer(lang: str) -> Callable[[str], str]:
    """Return a dictionary lemmatizer. In a language without a dictionary it changes nothing."""
    lemmatize = simplemma.Lemmatizer(cache_max_size=0).lemmatize
    try:
        lemmatize("a", lang)
    except ValueError:
        return str

    @lru_cache(TYPES_REMEMBERED)
    def lemma_of(word: str) -> str:
        if token_kind(word) != Kind.WORD or len(word) > _LONGEST_LEMMA:
            return word
        return lemmatize(unicodedata.normalize("NFC", word).translate(_PLAIN), lang)

    return lemma_of


@cache
def stop_words(lang: str) -> frozenset[str]:
    """Return spaCy's stop words for a language, folded."""
    return frozenset(map(fold, get_lang_class(lang).Defaults.stop_words))


def unusable_lemmas(lang: str) -> set[str]:
    """List annotated lemmas to ignore: the empty one, and a known slip of spaCy's English models.

    Their rules take "taxes" for the plural of the Greek "taxis".
    """
    return {"", "taxis"} if lang == "en" else {""}


def is_number(lang: str) -> Callable[[str], bool]:
    """Return spaCy's test for numbers, which knows a language's number words."""
    return get_lang_class(lang).Defaults.lex_attr_getters.get(LIKE_NUM, str.isdigit)


@cache
def classifier(lang: str) -> Callable[[str], str]:
    """Return a function from a token to its class in a frame. Numbers are content."""
    function_words = stop_words(lang)
    like_num = is_number(lang)

    @lru_cache(TYPES_REMEMBERED)
    def class_of(token: str) -> str:
        if token_kind(token) != Kind.WORD:
            return EDGE
        word = fold(token)
        return word if word in function_words and not like_num(word) else CONTENT

    return class_of
