"""The notation of targets, and the sequences of words that each stands for.

red tape            these words, in any letter case
{take} place        any form of a lemma
burst|break into    either word; with spaces around the bar, either phrase
in (the) light of   an optional part
take one's time     a possessive; likewise someone's
on * own            any one word
take … step         a gap; also written ...
verb-obj: take step a typed pair of lemmas
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, product

from spacy.tokens import Doc

from ..errors import MweError
from .spelling import fold
from .words import Words

# A step matches one word: a member by its form or lemma, or a filler by its form or as any word.
FORM, LEMMA, FILLER, ANY = range(4)
Step = tuple[int, str]
Spelling = tuple[Step, ...]
Tokenizers = Sequence[Callable[[str], Doc]]  # all that may have split the text

WIDEST_GAP = 10
_MOST_SPELLINGS = 5000
_ANY_WORD: Spelling = ((ANY, ""),)
_GAP = 3
_POSSESSIVE_SLOTS = ("one's", "someone's", "somebody's")
_POSSESSIVES: list[Spelling] = [
    *(((FILLER, word),) for word in ("my", "your", "his", "her", "its", "our", "their", "whose")),
    *((*_ANY_WORD, (FILLER, ending)) for ending in ("'s", "'")),
]
_TYPED = re.compile(r"([\w-]+): *(\S+ +\S+)")


def typed_pair(target: str, patterns: Iterable[str]) -> tuple[str, str] | None:
    """Return the pattern and the lemmas of a target such as `verb-obj: take step`."""
    match = _TYPED.fullmatch(target.strip())
    if match is None or match[1] not in patterns:
        return None
    return match[1], plain_name(match[2])


def spellings_of(
    targets: Sequence[str], tokenizers: Tokenizers, *, lemmas: bool, gap: int
) -> list[set[Spelling]]:
    """List each target's spellings.

    With `lemmas` every word stands for its lemma. Up to `gap` other words may come among the
    members, and that is also the width of a written gap, unless it is 0.
    """
    if not 0 <= gap <= WIDEST_GAP:
        raise MweError(f"gap must be from 0 to {WIDEST_GAP} words, not {gap}.")
    phrases = [list(map(_chunks, target.split(" | "))) for target in targets]
    chunks = dict.fromkeys(chunk for each in phrases for phrase in each for chunk in phrase)
    parts = (part for chunk in chunks for part in _optional(chunk) or [chunk])
    splits = _splits(
        sorted({word for part in parts for word, _ in _alternatives(part)}), tokenizers
    )
    choices = {chunk: _choices(chunk, splits, lemmas, gap) for chunk in chunks}
    spelled = []
    for target, each in zip(targets, phrases, strict=True):
        spellings = chain.from_iterable(_combine([choices[c] for c in p], gap) for p in each)
        spelled.append(set(islice(spellings, _MOST_SPELLINGS + 1)))
        _check(target, spelled[-1])
    return spelled


def plain_name(name: str) -> str:
    """Return the form under which two writings of one target, or of one label, are the same."""
    return " ".join(map(fold, name.split()))


def _chunks(phrase: str) -> list[str]:
    """Split a phrase into words, gaps and optional parts."""
    phrase = re.sub(r"…|\.\.\.", " … ", phrase).replace("}-", "} ").replace("-{", " {")
    phrase = re.sub(r"\{([^{}]+)\}", lambda m: " ".join(f"{{{w}}}" for w in m[1].split()), phrase)
    return re.findall(r"\([^()]+\)(?!\S)|\S+", phrase)


def _optional(chunk: str) -> list[str]:
    """Return the words in a chunk's parentheses, if it has them."""
    return chunk[1:-1].split() if re.fullmatch(r"\([^()]+\)", chunk) else []


def _alternatives(chunk: str) -> list[tuple[str, bool]]:
    """List the words that a chunk allows, each with whether it is a lemma."""
    words = chunk.split("|") if all(chunk.split("|")) else [chunk]
    lemmas = (re.fullmatch(r"\{([^{}]+)\}", word) for word in words)
    return [(m[1] if m else word, bool(m)) for word, m in zip(words, lemmas, strict=True)]


def _choices(
    chunk: str, splits: Mapping[str, set[tuple[str, ...]]], lemmas: bool, gap: int
) -> list[Spelling]:
    if parts := _optional(chunk):
        present = _combine([_choices(part, splits, lemmas, gap) for part in parts], 0)
        return [(), *islice(present, _MOST_SPELLINGS)]
    if chunk == "…":  # with `gap`, words may come anywhere as it is
        return [_ANY_WORD * width for width in range(1 if gap else _GAP + 1)]
    if chunk == "*":
        return [_ANY_WORD]
    if fold(chunk) in _POSSESSIVE_SLOTS:
        return _POSSESSIVES
    return [
        tuple((LEMMA if lemmas or is_lemma else FORM, piece) for piece in pieces)
        for word, is_lemma in _alternatives(chunk)
        for pieces in splits[word]
    ]


def _combine(choices: Sequence[Sequence[Spelling]], gap: int) -> Iterator[Spelling]:
    for parts in product(*choices):
        yield from _spread([part for part in parts if part], gap)


def _spread(parts: Sequence[Spelling], gap: int) -> Iterator[Spelling]:
    """Join parts in every way that puts at most `gap` words between them in all."""
    if not gap or len(parts) < 2:
        yield tuple(chain.from_iterable(parts))
        return
    for width in range(gap + 1):
        for rest in _spread(parts[1:], gap - width):
            yield parts[0] + _ANY_WORD * width + rest


def _splits(words: Sequence[str], tokenizers: Tokenizers) -> dict[str, set[tuple[str, ...]]]:
    """List the ways in which each word may be split into tokens in a text.

    Letter case changes the split ("U.S." is one token and "u.s." two), and a corpus that came
    tokenised may not have split the word at all.
    """
    if not words:
        return {}
    cased = [
        (word, text, tokenize)
        for word in words
        for text in {word, word.lower(), word.title(), word.upper()}
        for tokenize in tokenizers[: 1 if word.isalpha() else None]  # they agree on letters
    ]
    found = Words.of_docs([tokenize(text) for _, text, tokenize in cased], ["ORTH"])
    lang, forms = found.tokens.lang, found.forms.to_list()
    splits: dict[str, set[tuple[str, ...]]] = {word: {(fold(word, lang),)} for word in words}
    for (word, text, _), (start, end) in zip(cased, pairwise(found.bounds.tolist()), strict=True):
        if fold(text, lang) == fold(word, lang):  # "Maßen" in capitals is another word
            splits[word].add(tuple(forms[start:end]))
    return splits


def _check(target: str, spellings: set[Spelling]) -> None:
    if len(spellings) > _MOST_SPELLINGS:
        raise MweError(
            f"The target {target!r:.80} can be spelled in over {_MOST_SPELLINGS:,} ways. "
            "Give it fewer variants or gaps."
        )
    for spelling in spellings:
        if not any(kind < FILLER and any(map(str.isalnum, word)) for kind, word in spelling):
            raise MweError(f"The target {target!r:.80} has no word that must be there.")
