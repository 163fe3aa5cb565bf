"""Recognising English tag sets, and translating them into universal word classes."""

import re
from collections import Counter
from collections.abc import Iterable

_LEAST_SHARE = 0.9  # of the words' tags, which a tag set must explain
# A pattern for the tags of each class. The first that fits counts.
_TAG_SETS = {
    "Penn": {  # with TreeTagger's variants
        "PROPN": "NN?PS?",
        "NOUN": "NNS?",
        "VERB": "V[BVH][DGNPZ]?",
        "AUX": "MD",
        "ADJ": "JJ[RS]?",
        "ADV": "W?RB[RS]?",
        "ADP": "IN(/THAT)?|RP",
        "DET": "[PW]?DT",
        "PRON": r"(PR?P|WP)[$Z]?|EX",
        "NUM": "CD",
        "CCONJ": "CC",
        "PART": "TO|POS",
        "X": "FW|LS|SYM|UH",
    },
    "CLAWS5": {
        "PROPN": "NP0",
        "NOUN": "NN[012]",
        "VERB": "V[BDHV][BDGINZ]",
        "AUX": "VM0",
        "ADJ": "AJ[0CS]|ORD",
        "ADV": "AV[0Q]",
        "ADP": "PR[FP]|AVP",
        "DET": "AT0|DT[0Q]",
        "PRON": "PN[IPQX]|DPS|EX0",
        "NUM": "CRD",
        "CCONJ": "CJC",
        "SCONJ": "CJ[ST]",
        "PART": "TO0|XX0|POS",
        "X": "ITJ|UNC|ZZ0",
    },
    "CLAWS7": {
        "PROPN": r"NP[DM]?\d?",
        "NOUN": r"N(N[ABLOTU]?|D)\d*",
        "VERB": "V[BDHV](0|D[RZ]?|[GN]K?|[IMRZ])",
        "AUX": "VMK?",
        "ADJ": r"J(J[RT]?|K)\d*|MD",
        "ADP": r"I[FIOW]\d*|RPK?",
        "ADV": r"R(A|EX|[GR](QV?|[RT])?|[LT])\d*",
        "DET": r"AT1?|D[ABD](\d?[RT]?|Q(GE|V)?)",
        "PRON": r"P[NP][A-Z]*\d*|APPGE|EX",
        "NUM": r"M(C(\d|GE|MC)?|F)",
        "CCONJ": "CCB?",
        "SCONJ": r"CS[ANTW]?\d*|BCL\d*",
        "PART": "TO|XX|GE",
        "X": r"F[OUW]|UH|ZZ\d",
    },
}


def tag_set_of(tags: Iterable[str]) -> str:
    """Name the tag set of some words' tags, or return nothing if none explains them."""
    counts = Counter(tags)

    def explained(name: str) -> int:
        return sum(count for tag, count in counts.items() if _class_of(tag, name))

    best = max(_TAG_SETS, key=explained)
    return best if counts and explained(best) >= _LEAST_SHARE * counts.total() else ""


def universal_tag(tag_set: str, tag: str) -> str:
    """Translate a tag."""
    is_punctuation = re.fullmatch(r"[^a-z].*(?<![a-z0-9])|sent|y[a-z]*|pu[lnqr]", tag.lower())
    return _class_of(tag, tag_set) or ("PUNCT" if is_punctuation else "X")


def _class_of(tag: str, tag_set: str) -> str | None:
    first = re.split("[-_@% ]", tag.upper())[0]  # CLAWS joins its guesses, and marks rare ones
    return next(
        (name for name, tags in _TAG_SETS[tag_set].items() if re.fullmatch(tags, first)), None
    )
