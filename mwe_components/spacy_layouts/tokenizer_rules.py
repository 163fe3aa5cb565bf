"""The tokenizer's regular expressions, and how it applies its special cases."""

import re
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.tokenizer import Tokenizer

from ..arrays import Bools

# A character beyond Latin-1 in a rule. Other escapes are captured to be kept, so that the second
# of two backslashes starts none.
_BEYOND_LATIN_1 = re.compile(r"\\U(?!000000)\w{8}|\\u(?!00)\w{4}|\\?[^\0-\xff]|(\\.)")
# What that would misread: named characters and groups, and ignoring case.
_OPAQUE = re.compile(r"\\N|\(\?[P(a-z]")


def for_ascii(search: Any) -> Any:
    """Write one character for all beyond Latin-1 in a rule, which makes its classes short.

    So `[a-zα-ω😀]` becomes `[a-zĀ-ĀĀ]`, which says the same of any ASCII character.
    """
    rule = getattr(search, "__self__", None)
    if not isinstance(rule, re.Pattern) or rule.flags != re.UNICODE or _OPAQUE.search(rule.pattern):
        return search
    pattern = _BEYOND_LATIN_1.sub(lambda match: match[1] or "\u0100", rule.pattern)
    return getattr(re.compile(pattern), search.__name__)


def special_case_joints(
    plain: Tokenizer, full: Tokenizer
) -> tuple[dict[str, int], dict[str, int], Bools]:
    """Tabulate the pairs of characters that meet between two tokens of some special case.

    A last column stands for white space beyond ASCII, which belongs with any before it.
    """
    pairs = {
        (before.text[-1], after.text[0])
        for rule in full.rules
        for before, after in pairwise(plain(rule))
    }
    lefts = {left: code for code, left in enumerate({left for left, _ in pairs}, 1)}
    rights = {right: code for code, right in enumerate({right for _, right in pairs}, 1)}
    table = np.zeros((len(lefts) + 1, len(rights) + 2), bool)
    table[:, -1] = True
    for left, right in pairs:
        table[lefts[left], rights[right]] = True
    return lefts, rights, table
