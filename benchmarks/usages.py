"""Score verdicts and usages on labelled data: `python benchmarks/usages.py DATA --method lexical`.

held_out_stable.tsv lists further expressions, model-labelled as stable, on which nothing was tuned.
"""

import argparse
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import mwe_components as mwe
from mwe_components.evaluation.usages import agreement

RANDOM = np.random.default_rng(0)


def tsv(path):
    return pd.read_csv(path, sep="\t", quoting=3, dtype={"id": str})


def agreements(occurrences, labels):
    """Average ARI and Brier over expressions, for two usages."""
    labels = labels[labels["label"].notna() & (labels["label"] != "other")]
    scores = []
    for _, rows in labels.merge(occurrences).groupby(["corpus", "expression"]):
        first = np.where(rows["usage"] == "1", rows["probability"], 1 - rows["probability"])
        score = agreement(pd.factorize(rows["label"])[0], np.column_stack([first, 1 - first]))
        scores.append((score.ari, score.brier))
    return np.mean(scores, axis=0)


def snippets(lines, name):
    """Turn concordance lines into marked rows."""
    start = lines["left"].str.len()
    text = lines["left"] + lines["match"] + lines["right"]
    marks = {"target": name, "start": start, "end": start + lines["match"].str.len()}
    return lines[["id", "date"]].assign(text=text, **marks)


def thinned(occurrences, stable):
    groups = occurrences[occurrences["expression"].isin(stable)].groupby("expression")
    return pd.concat(
        snippets(lines.sample(min(len(lines), RANDOM.integers(40, 151)), random_state=RANDOM), name)
        for name, lines in groups
    )


def shuffled(occurrences):
    """Deal each expression's dates out again among its documents, so that nothing changes."""
    parts = []
    for name, lines in occurrences.groupby("expression"):
        lines = lines.sample(min(len(lines), RANDOM.integers(40, 400)), random_state=RANDOM)
        dates = lines.groupby("id")["date"].first()
        dealt = pd.Series(RANDOM.permutation(dates), dates.index)
        parts.append(snippets(lines.assign(date=lines["id"].map(dealt)), name))
    return pd.concat(parts)


def count(verdicts, verdict):
    return f"{(verdicts['verdict'] == verdict).sum()} of {len(verdicts)}"


def right(verdicts, first, last, tolerance):
    year = verdicts["onset"].str[:4].astype(float)
    return year.between(verdicts[first] - tolerance, verdicts[last] + tolerance).sum()


def corpus_cases(data, stores, options, show):
    cases, labels = tsv(data / "usage/cases.tsv"), tsv(data / "usage/labels.tsv")
    cases = cases.rename(columns={"verdict": "gold"})
    held_out = tsv(Path(__file__).with_name("held_out_stable.tsv")).assign(gold="held out")
    verdicts, labelled, few, null = [], [], [], []
    for name, rows in pd.concat([cases, held_out]).groupby("corpus"):
        store = mwe.annotate(data / f"corpora/{name}.jsonl.xz", stores / name)
        targets = rows["expression"].groupby(rows["gold"]).agg(list).to_dict()
        # Labelling every occurrence of a stable expression only costs time, so that is lexical.
        lines = mwe.trace(store, targets=targets["stable"] + targets["held out"]).occurrences
        for chosen in (targets["emerged"] + targets["stable"], targets["held out"]):
            found = mwe.trace(store, targets=chosen, **options).verdicts
            verdicts.append(rows.merge(found))
        two = mwe.trace(store, targets=targets["emerged"], usages=2, **options)
        labelled.append(two.occurrences.assign(corpus=name))
        for gold in ("stable", "held out"):
            few.append(
                mwe.trace(thinned(lines, targets[gold]), **options).verdicts.assign(gold=gold)
            )
        null.append(mwe.trace(shuffled(lines), **options).verdicts)
    verdicts, few, null = pd.concat(verdicts), pd.concat(few), pd.concat(null)
    for table in (verdicts, few):
        show(table[(table["verdict"] != "stable") | (table["gold"] == "emerged")])
    emerged = verdicts[verdicts["gold"] == "emerged"]
    yield "emerged found", count(emerged, "emerged")
    yield "onsets right, of those found", right(emerged, "onset_from", "onset_to", 5)
    for gold in ("stable", "held out"):
        yield f"{gold}: false alarms", count(verdicts[verdicts["gold"] == gold], "emerged")
        yield f"{gold}: false alarms when thinned", count(few[few["gold"] == gold], "emerged")
        yield f"{gold}: called stable", count(verdicts[verdicts["gold"] == gold], "stable")
    yield "dates shuffled: p ≤ 0.05", f"{(null['p_value'] <= 0.05).sum()} of {len(null)}"
    yield "ARI on the labelled occurrences", f"{agreements(pd.concat(labelled), labels)[0]:.2f}"


def marked_sets(data, options, show):
    def trace(name, **more):
        return mwe.trace(data / f"usage/{name}.jsonl.xz", **options, **more)

    def scores(name):
        rows = pd.read_json(data / f"usage/{name}.jsonl.xz", lines=True, dtype=False)
        return agreements(
            trace(name, usages=2).occurrences, rows[["id", "label"]].assign(corpus=name)
        )

    onsets = tsv(data / "usage/planted-onsets.tsv").rename(columns={"onset": "planted"})
    planted = trace("planted").verdicts.merge(onsets)
    show(planted)
    yield "ARI on planted", f"{scores('planted')[0]:.2f}"
    yield "planted found", count(planted, "emerged")
    yield "planted found with the onset right", right(planted, "planted", "planted", 2)
    yield "planted-shuffled called emerged", count(trace("planted-shuffled").verdicts, "emerged")
    yield "Brier on bank", f"{scores('bank')[1]:.3f}"
    graded = tsv(data / "usage/dwug_en-change.tsv").rename(columns={"target": "expression"})
    dwug = trace("dwug_en").verdicts.merge(graded)
    yield "DWUG Spearman", f"{dwug['change'].corr(dwug['change_graded'], 'spearman'):.2f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("--method", default="lexical")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--stores", type=Path, help="keep the annotated corpora here")
    parser.add_argument("--details", action="store_true", help="also list the verdicts")
    given = parser.parse_args()
    options = {"method": given.method, "seed": given.seed}
    logging.disable(logging.WARNING)

    def show(table):
        if given.details:
            wanted = "gold expression occurrences verdict onset onset_from onset_to planted change"
            print(table.filter(wanted.split()).round(3).to_string(index=False))

    with TemporaryDirectory() as scratch:
        cases = corpus_cases(given.data, given.stores or Path(scratch), options, show)
        for rows in (cases, marked_sets(given.data, options, show)):
            for measure, value in rows:
                print(f"| {measure} | {value} |", flush=True)


if __name__ == "__main__":
    main()
