"""Real lines at made-up dates: changes of usage that must be found, and artefacts that must not."""

import re

import numpy as np
import pandas as pd
from usage_data import CHANGES, count, dealt, marked, read_cases, read_marked

import mwe_components as mwe

# When the planted sense is in use, and the verdict that is then right.
COURSES = {
    "rising": (1975, 1999, "emerged"),
    "fading": (1950, 1974, "faded"),
    "passing": (1967, 1983, "emerged"),
}
SHARED = (
    "at least,of course,in fact,as well as,in order to,rather than,because of,for example,"
    "as a result,at the same time,in addition,each other,instead of,as long as,years ago,"
    "no longer,according to,last year,in terms of,for the first time"
)
VERBS = (
    "take place,bring about,carry out,give rise,put forward,point out,call for,make clear,"
    "take part,lead to,look forward,set out,take into account,give way,come from,pay tribute,"
    "make progress,bear fruit,play a role,result in"
)
PAST = re.compile(r"(?i)\w+ed\b|took|brought|gave|made|led|came|paid|bore|taken|given")
RESTYLED = {
    r"\bis\b": "was",
    r"\bare\b": "were",
    r"\b(has|have)\b": "had",
    r"\bwill\b": "would",
    r"\bcan\b": "could",
    r"\band\b": "&",
    r" not\b": "n't",
    r"iz(e|ation|ing)": r"is\1",
    r"\b(lab|fav|hon|neighb)or": r"\1our",
    r"\bpercent\b": "per cent",
}
LINES = 200


def planted_changes(data, options, show):
    """Deal the two senses of "bank" to dates, with each as the planted one in turn."""
    bank, random = read_marked(data, "bank").dropna(), np.random.default_rng(0)
    senses = [lines for _, lines in bank.groupby("label")]
    for share in (0.1, 0.2, 0.4):
        for course, (first, last, right) in COURSES.items():
            parts = []
            for trial in range(4):
                usual, planted = (s.sample(1000, random_state=random) for s in senses)
                usual, planted = (usual, planted) if trial % 2 else (planted, usual)
                usual, planted = (dealt(each, f"bank {trial}") for each in (usual, planted))
                due = np.flatnonzero(usual["date"].astype(int).between(first, last))
                chosen = random.choice(due, round(share * len(due)), replace=False)
                usual.iloc[chosen] = planted.iloc[chosen]
                parts.append(usual)
            verdicts = mwe.trace(marked(pd.concat(parts)), **options).verdicts
            show(verdicts)
            found = count(verdicts["verdict"] == right)
            stable = (verdicts["verdict"] == "stable").sum()
            yield f'"bank", {course} at {share:.0%}: {right}; stable', f"{found}; {stable}"


def _late(lines):
    return lines["date"] >= "1975"


def _edited(lines, edit, columns=("left", "match", "right")):
    changed = {name: lines[name].mask(_late(lines), edit(lines[name])) for name in columns}
    return lines.assign(**changed)


def punctuation(lines, random):
    return _edited(lines, lambda texts: texts.str.replace(r"[^\w\s]", "", regex=True))


def house_style(lines, random):
    lines = _edited(lines, lambda texts: texts.replace(RESTYLED, regex=True), ["left", "right"])
    return _edited(lines, lambda texts: texts.str.title(), ["match"])


def capitals(lines, random):
    return _edited(lines, lambda texts: texts.str.upper())


def pooled_spellings(lines, random):
    return _edited(lines, lambda texts: texts.str.replace(r"\s+", "", regex=True), ["match"])


def copies(lines, random):
    """Two fifths of the later lines repeat one, every other time with a word changed."""
    lines, original = lines.copy(), lines.iloc[0]
    words = " ".join(lines["left"]).split()
    for number, row in enumerate(lines.index[_late(lines) & (random.random(len(lines)) < 0.4)]):
        left = original["left"].split(" ")
        if number % 2:
            left[random.integers(max(len(left) - 1, 1))] = random.choice(words)
        lines.loc[row, ["left", "match", "right"]] = " ".join(left), *original[["match", "right"]]
    return lines


def headings(lines, random):
    """Two fifths of the later lines have the expression as a heading between two sentences."""
    rows = _late(lines) & (random.random(len(lines)) < 0.4)
    before, after = (
        pd.Series(random.permutation(lines["left"]), lines.index).str.strip(" .,;\n")
        for _ in range(2)
    )
    return lines.assign(
        left=lines["left"].mask(rows, before + ".\n\n"),
        match=lines["match"].mask(rows, lines["match"].str.title()),
        right=lines["right"].mask(rows, "\n\n" + after.str.capitalize() + "."),
    )


def _mixed(early, late, name, share, random):
    """Date two kinds of lines so that the second has `share` at first, and 1 − `share` later."""
    half = min(LINES, len(early), len(late)) // 2
    early, late = (each.sample(2 * half, random_state=random) for each in (early, late))
    second = random.random(2 * half) < np.repeat([share, 1 - share], half)
    rows = np.arange(2 * half) + 2 * half * second
    return dealt(pd.concat([early, late]).iloc[rows], name)


def artefacts(data, stores, options, show):
    random, cases = np.random.default_rng(0), read_cases(stores)

    def lines_of(corpus, targets):
        return dict(list(mwe.concordance(stores[corpus], targets).groupby("expression")))

    plain = []
    for corpus, rows in cases[cases["gold"] == "stable"].groupby("corpus"):
        found = lines_of(corpus, rows["expression"].tolist())
        common = [name for name, lines in found.items() if len(lines) >= LINES]
        for name in random.choice(common, 5, replace=False):
            lines = found[name].sample(LINES, random_state=random).reset_index(drop=True)
            plain.append(dealt(lines, f"{name} ({corpus})"))
    trials = {
        edit.__name__.replace("_", " "): [edit(lines, random) for lines in plain]
        for edit in (punctuation, house_style, capitals, pooled_spellings, copies, headings)
    }
    speeches, meetings = (
        lines_of(name, SHARED.split(",")) for name in ("ungd", "fomc_transcripts")
    )
    trials["the mix of genres"] = [
        _mixed(speeches[name], meetings[name], name, 0.15, random) for name in speeches
    ]
    verbs = lines_of(
        "ungd", [re.sub(r"\w+", r"{\g<0>}", each, count=1) for each in VERBS.split(",")]
    )
    tenses = {name: lines["match"].str.match(PAST.pattern) for name, lines in verbs.items()}
    trials["tense"] = [
        _mixed(verbs[name][past], verbs[name][~past], name, 0, random)
        for name, past in tenses.items()
        if min(past.sum(), (~past).sum()) >= 40
    ]
    for name, parts in trials.items():
        verdicts = mwe.trace(marked(pd.concat(parts)), **options).verdicts
        show(verdicts[verdicts["verdict"] != "stable"])
        yield f"flagged for {name}", count(verdicts["verdict"].isin(CHANGES))
