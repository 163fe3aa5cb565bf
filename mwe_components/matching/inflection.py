"""The forms of an English lemma.

A dictionary gives each word one lemma, so it misses "broke", "left" and "building" as verbs. Going
from a target's lemma to its forms finds them.
"""

import gzip
from collections import defaultdict
from functools import cache
from importlib.resources import files


def inflections(lemma: str, lang: str) -> set[str]:
    """Return the forms that a lemma takes as a verb or a noun, in the languages that are known."""
    if lang != "en" or len(lemma) < 2:
        return set()
    forms = set(_irregular().get(lemma, ()))
    stem = lemma.removesuffix("e")
    if not any(form.endswith("ing") for form in forms):  # WordNet lists doubled consonants
        forms.add((lemma if lemma.endswith("ee") or len(stem) < 2 else stem) + "ing")
    if all(form.endswith(("ing", "s")) for form in forms):
        forms.add(stem + "ed")
    return forms | {lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")}


@cache
def _irregular() -> dict[str, list[str]]:
    table = gzip.decompress((files(__package__) / "data" / "en.tsv.gz").read_bytes()).decode()
    forms = defaultdict(list)
    for lemma, form in map(str.split, table.splitlines()):
        forms[lemma].append(form)
    return dict(forms)
