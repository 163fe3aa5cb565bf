"""The expressions that a dictionary lists. They never enter `score`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Bools
from ..arrays.arrow import flags
from ..corpus.files.opening import open_text
from ..corpus.files.target_lists import read_targets
from ..corpus.tokenize.annotator import target_tokenizers
from ..errors import MweError
from ..matching.inflection import inflections
from ..matching.lexicon import stop_words
from ..matching.notation import spellings_of, typed_pair
from ..matching.patterns import PATTERNS

_GAP = re.compile(r"[…*:]|[.]{3}")  # in the notation of targets, where a colon marks a typed pair
_WORDNET = Path(__file__).parents[1] / "data" / "wordnet-expressions.txt.gz"


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`keys` has each entry's words with nothing between them, so any tokenisation finds it.

    A user's `entries` are also kept, each with its keys.
    """

    name: str
    keys: pa.Array
    entries: Mapping[str, set[str]] = field(default_factory=dict)

    def has(self, solid: pa.Array) -> Bools:
        """Tell which expressions are listed, given their words with nothing between them."""
        return flags(pc.is_in(solid, self.keys))

    def besides(self, ngrams: Iterable[str]) -> list[str]:
        """List the user's entries that these n-grams do not cover, or that have gaps."""
        known = {ngram.replace(" ", "") for ngram in ngrams}
        return [
            entry for entry, keys in self.entries.items() if not keys <= known or _GAP.search(entry)
        ]


def read_lexicon(name: str | None, encoding: str | None) -> list[str]:
    """Read the entries of the lexicon that a user named, if it is a file, before any long work."""
    if name in (None, "none", "wordnet"):
        return []
    if not Path(name).is_file():
        raise MweError(f"{name}: there is no such lexicon. Name a file, wordnet or none.")
    return read_targets(name, encoding)


def lexicon_for(name: str | None, entries: Sequence[str], lang: str) -> Lexicon | None:
    """Return the lexicon of these entries, or else by default WordNet's, for English."""
    if not entries:
        return _wordnet() if name == "wordnet" or (name is None and lang == "en") else None
    entries = [entry for entry in entries if any(map(str.isalnum, entry))]
    phrases = [pair[1] if (pair := typed_pair(each, PATTERNS)) else each for each in entries]
    try:
        spelled = spellings_of(phrases, target_tokenizers(lang), lemmas=False, gap=0)
    except MweError as error:
        raise MweError(f"{name}: {error}") from error
    # Single words are left out, or "apart" would list "a part".
    keys = {
        entry: own
        for entry, spellings in zip(entries, spelled, strict=True)
        if (own := {"".join(word for _, word in each) for each in spellings if len(each) > 1})
    }
    return Lexicon(
        str(name), pa.array(sorted(set().union(*keys.values())), pa.large_string()), keys
    )


@cache
def _wordnet() -> Lexicon:
    with open_text(_WORDNET, "utf-8") as file:
        text = file.read()
    # A dictionary's lemmas miss "living with" and "left out", so phrasal verbs are inflected here.
    function_words = stop_words("en")
    inflected = [
        form + particle
        for verb, particle in re.findall(r"^(\w+) (\w{2,7})$", text, re.MULTILINE)
        if particle in function_words and verb not in function_words
        for form in inflections(verb, "en")
    ]
    return Lexicon(
        "wordnet", pa.array(text.replace(" ", "").split() + inflected, pa.large_string())
    )
