"""How many errors remain after a reader's corrections, made as on the report's page."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from usage_data import CHANGES, count, read_labels

import mwe_components as mwe

MOST_CORRECTIONS = 10
PLACE = ["expression", "id", "start"]


def typical_lines(traced, folder):
    """List the lines that the page adds to its corrections."""
    traced.save(folder)
    page = (mwe.write_report(folder, figures=0).folder / "report.html").read_text("utf-8")
    data = json.loads(page.partition('type="application/json">')[2].partition("</script>")[0])
    rows = [
        (summary["expression"], line[0], line[3], usage["name"])
        for summary in data["summaries"]
        for usage in summary["usages"]
        for line in usage["typical"]
    ]
    return pd.DataFrame(rows, columns=[*PLACE, "usage"]).assign(source="typical")


def corrected(store, labels, options, random):
    """Name each usage by most of its labels, correct some errors at random, and refit."""
    before = mwe.trace(store, targets=labels["expression"].unique(), **options)
    lines = labels.merge(before.occurrences[[*PLACE, "usage"]])
    names = lines.groupby(["expression", "usage"])["label"].agg(lambda each: each.mode()[0])
    lines = lines.join(names.rename("name"), ["expression", "usage"])
    errors = lines[lines["name"] != lines["label"]].sample(frac=1, random_state=random)
    # At least half of the errors are left, to be judged.
    own = errors.groupby("expression")["id"]
    chosen = errors[own.cumcount() < np.minimum(own.transform("size") // 2, MOST_CORRECTIONS)]
    with TemporaryDirectory() as scratch:
        typical = typical_lines(before, Path(scratch)).join(names, ["expression", "usage"])
        typical = typical[typical["expression"].isin(chosen["expression"])]
        rows = pd.concat([typical, chosen.assign(source="corrected")])
        rows = rows.drop_duplicates(PLACE, keep="last")
        rows = rows.assign(usage=rows["label"].fillna(rows["usage"]))
        rows[[*PLACE, "usage", "source"]].to_csv(path := Path(scratch, "mine.csv"), index=False)
        after = mwe.trace(store, targets=chosen["expression"].unique(), examples=path, **options)
    judged = lines.drop(chosen.index).drop(columns="usage").merge(after.occurrences)
    verdicts = before.verdicts.merge(after.verdicts, on="expression", suffixes=("", "_after"))
    return judged, verdicts, len(chosen)


def corrections(data, stores, options, show):
    labels = read_labels(stores)
    labels = labels[labels["label"].notna() & (labels["label"] != "other")]
    random, totals, verdicts = np.random.default_rng(options["seed"]), np.zeros(2, int), []
    for corpus, rows in labels.groupby("corpus"):
        judged, own, made = corrected(stores[corpus], rows[[*PLACE, "label"]], options, random)
        errors = [(judged[column] != judged["label"]).sum() for column in ("name", "usage")]
        totals += errors
        verdicts.append(own)
        measure = f"{corpus}: errors before and after {made} corrections of {len(own)} expressions"
        yield measure, f"{errors[0]}; {errors[1]}"
    yield "share of the errors that remain", f"{totals[1] / totals[0]:.2f}"
    both = pd.concat(verdicts)
    changed, still = both["verdict"].isin(CHANGES), both["verdict_after"].isin(CHANGES)
    yield "changes that are kept", count(still[changed])
    yield "other expressions that are now changes", count(still[~changed])
