"""The forms of an English lemma.

A dictionary gives each word one lemma, so it misses "broke", "left" and "building" as verbs. Going
from a target's lemma to its forms finds them.
"""

import gzip
import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

from .lexicon import stop_words


def inflections(lemma: str, lang: str) -> set[str]:
    """Return the forms that a lemma takes as a verb or a noun, in the languages that are known."""
    if lang != "en" or len(lemma) < 2:
        return set()
    forms = set(_irregular().get(lemma, ()))
    if lemma in stop_words(lang) and not forms:
        return forms
    stem, endings = lemma.removesuffix("e"), set()
    if not any(form.endswith("ing") for form in forms):  # WordNet lists doubled consonants
        endings.add((lemma if lemma.endswith("ee") or len(stem) < 2 else stem) + "ing")
    if all(form.endswith(("ing", "s")) for form in forms):
        endings.add(stem + "ed")
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", lemma):  # "caring" is no form of "car"
        endings.clear()
    return forms | endings | {lemma + ("es" if re.search(r"([sxzo]|[cs]h)$", lemma) else "s")}


@cache
def _irregular() -> dict[str, list[str]]:
    table = gzip.decompress((files("mwe_components") / "data" / "en.tsv.gz").read_bytes()).decode()
    forms = defaultdict(list)
    for lemma, form in map(str.split, table.splitlines()):
        forms[lemma].append(form)
    return dict(forms)
