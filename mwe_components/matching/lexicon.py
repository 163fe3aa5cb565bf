"""Properties of a word that need no context: its kind, its lemma, and whether it is a stop word."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, lru_cache

import regex
import simplemma
from spacy.attrs import LIKE_NUM
from spacy.lang.lex_attrs import is_punct
from spacy.pipeline import Sentencizer
from spacy.util import get_lang_class

from .spelling import TYPES_REMEMBERED, fold, standard, visible

# No folded word is in upper case, so these cannot clash with a function word.
EDGE, CONTENT = "EDGE", "CONTENT"

SUPERSCRIPTS = "[⁰¹²³⁴-⁹⁽⁾①-⑳]"
NOTE_MARK = r"\[\d{1,3}\]|<sup\b[^<>]*>(?:<(?!/sup)[^<>]*>|[\d\[\](),*†‡])+</sup>"
_MARK = regex.compile(rf"{NOTE_MARK}|{SUPERSCRIPTS}+|[*†‡_™®©℠]+")
_SENTENCE_ENDS = frozenset(Sentencizer.default_punct_chars)
_BLOCKS = "p|div|h[1-6]|li|[uod]l|d[dt]|t[rdh]|table|blockquote|hr|title|head|section|s|unk|gap"
_BLANK_LINE = regex.compile(rf"(?i)\n\s*\n|\r\r|\u2029|<br[ /]*><br|</?(?:{_BLOCKS})[\s/>]")
_LONGEST_LEMMA = 100
_DICTIONARIES = {"hr": "hbs", "sr": "hbs"}  # where simplemma's code is not spaCy's


class Kind(IntEnum):
    """The part that a token plays in splitting text into sentences and runs of words.

    Markup and invisible characters count as white space. A `MARK` is a footnote's, a trade mark,
    or the `*` or `_` of emphasis.
    """

    WORD = 0
    SYMBOL = 1
    SPACE = 2
    BLANK_LINE = 3
    PUNCTUATION = 4
    HYPHEN = 5
    SENTENCE_END = 6
    MARK = 7


@lru_cache(TYPES_REMEMBERED)
def token_kind(token: str) -> int:
    """Classify a token. A word is anything with a letter or a digit."""
    if token.isalpha():
        return Kind.WORD
    if _MARK.fullmatch(token):
        return Kind.MARK
    seen = visible(token).strip("\u200c\u200d")
    if any(map(str.isalnum, seen)):
        return Kind.WORD
    if not seen.strip():
        return Kind.BLANK_LINE if _BLANK_LINE.search(token) else Kind.SPACE
    if seen in _SENTENCE_ENDS:
        return Kind.SENTENCE_END
    if seen in ("-", "‐", "‑", "⸗"):
        return Kind.HYPHEN
    return Kind.PUNCTUATION if is_punct(seen) else Kind.SYMBOL


@cache
def describer(lang: str) -> Callable[[str], tuple[int, str]]:
    """Return a function that gives a token's kind and its folded form in one look-up."""
    kind_of, folded = token_kind.__wrapped__, fold.__wrapped__
    return lru_cache(TYPES_REMEMBERED)(lambda token: (int(kind_of(token)), folded(token, lang)))


@cache
def _dictionary(lang: str) -> str | None:
    code = _DICTIONARIES.get(lang, lang)
    try:
        simplemma.is_known("a", code)
    except ValueError:
        return None
    return code


def is_known(word: str, lang: str) -> bool:
    """Tell whether the language has a dictionary, and that has the word."""
    code = _dictionary(lang)
    return code is not None and simplemma.is_known(fold(word, lang), code)


@cache
def lemmatizer(lang: str) -> Callable[[str], str]:
    """Return a dictionary lemmatizer. In a language without a dictionary it changes nothing."""
    code, lemmatize = _dictionary(lang), simplemma.Lemmatizer(cache_max_size=0).lemmatize
    if code is None:
        return str

    @lru_cache(TYPES_REMEMBERED)
    def lemma_of(word: str) -> str:
        if token_kind(word) != Kind.WORD or len(word) > _LONGEST_LEMMA:
            return word
        word = standard(word) or word
        if (lemma := lemmatize(word, code)) != word or word.islower():
            return lemma
        # The dictionary misses "HÄUSER", and takes "States" for a name.
        lemma = lemmatize(lower := fold(word, lang), code)
        return word if fold(lemma, lang) == lower else lemma

    return lemma_of


@cache
def stop_words(lang: str) -> frozenset[str]:
    """Return spaCy's stop words for a language, folded."""
    return frozenset(fold(word, lang) for word in get_lang_class(lang).Defaults.stop_words)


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
        word = fold(token, lang)
        return word if word in function_words and not like_num(word) else CONTENT

    return class_of
