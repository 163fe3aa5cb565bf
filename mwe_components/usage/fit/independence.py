"""Finding the occurrences that are no evidence of usage: headings, and copies of other text."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...arrays import Bools, Floats, ranges
from ...arrays.sparse import cross_count
from ...matching.lexicon import CONTENT, EDGE, Kind, classifier
from ...matching.matches import Matches
from ...matching.spelling import fold
from ..context.contexts import Contexts

_LONGEST_HEADING = 12  # words and punctuation
_COPIED_SHARE, _COPIED_WORDS = 0.6, 3  # of the content words around two occurrences
_FEWEST_TEXTS, _FEWEST_TEXTS_SHARE = 8, 0.02


def in_headings(matches: Matches) -> Bools:
    """Tell which occurrences are in a heading, where they have no context of their own.

    A heading opens a sentence. It is a short line with no closing punctuation or with every content
    word capitalised, or else the expression alone, run in before a full stop or a colon.
    """
    words, tokens = matches.words, matches.words.tokens
    if not len(matches):
        return np.zeros(0, bool)
    newlines = np.flatnonzero(tokens.orth.measure(lambda token: "\n" in token or "\r" in token))
    breaks = words.position_of(newlines)
    line_starts = np.union1d(breaks, words.bounds)
    start = line_starts[line_starts.searchsorted(matches.first, "right") - 1]
    end = line_starts[line_starts.searchsorted(matches.last, "right")]
    document_end = words.bounds[matches.documents + 1]
    short = np.flatnonzero(
        (end - start <= _LONGEST_HEADING) & ~words.linked[start - 1] & (end < document_end)
    )
    written = tokens.orth.take(words.index)
    sizes, class_of = (end - start)[short], classifier(tokens.lang)
    line = written[ranges(start[short], sizes)].compact()
    lower = line.measure(lambda word: word.islower() and class_of(word) == CONTENT)
    titled = np.bincount(np.repeat(np.arange(len(short)), sizes), lower, len(short)) == 0
    # A wrapped line of prose goes on in lower case.
    goes_on = written[end[short]].compact().measure(str.islower) & words.linked[end[short] - 1]
    unpunctuated = tokens.kinds[words.index[end[short] - 1]] == Kind.WORD

    following = written[np.minimum(matches.last + 1, len(words) - 1)]
    headings = ~words.linked[matches.first - 1] & following.isin({".", ":"})
    headings &= matches.last + 2 < document_end
    headings[short] |= (titled | unpunctuated) & ~goes_on
    return headings


def originals(contexts: Contexts, priorities: Floats) -> Bools:
    """Keep one occurrence, the first by priority, of each set of copies or near copies.

    Near copies share most of their content words. The choice ignores dates, as the test requires.
    If nearly all lines follow a few formulas, as in a logbook, none is treated as a copy.
    """
    words = contexts.tokens["word"].map(fold)
    shape = len(contexts), len(words.values)

    def shared(chosen: Bools) -> tuple[np.ndarray, ...]:
        present = (cross_count(contexts.rows[chosen], words.codes[chosen], 1, shape) > 0) * 1
        pairs, sizes = (present @ present.T).tocoo(), present.sum(axis=1)
        return pairs.row, pairs.col, pairs.data, np.minimum(sizes[pairs.row], sizes[pairs.col])

    one, other, common, fewer = shared(contexts.content)
    near = (common >= _COPIED_WORDS) & (common >= _COPIED_SHARE * fewer)
    # Texts with too few content words for that are copies only if all their words are the same.
    around = ~contexts.classes.isin({EDGE}) & (contexts.distances > 0)
    salts = np.random.default_rng(0).integers(2**40, size=len(words.values))
    sums = np.bincount(contexts.rows[around], salts[words.codes[around]], len(contexts))
    _, firsts, same = np.unique(sums, return_index=True, return_inverse=True)
    links = np.hstack([[one[near], other[near]], [np.arange(len(sums)), firsts[same]]])
    graph = cross_count(links[0], links[1], 1, (len(sums), len(sums)))
    _, families = connected_components(graph, directed=False)
    if families.max() + 1 < max(_FEWEST_TEXTS, _FEWEST_TEXTS_SHARE * len(contexts)):
        return np.ones(len(contexts), bool)
    order = np.argsort(priorities, kind="stable")
    kept = np.zeros(len(contexts), bool)
    kept[order[np.unique(families[order], return_index=True)[1]]] = True
    return kept
