"""Reading the labelled sets, and turning concordance lines into corpora of marked snippets."""

import numpy as np
import pandas as pd
from data import own_table

CHANGES = ["emerged", "faded", "shifted"]


def read_cases(corpora):
    """List these corpora's expressions with a known verdict, as `gold`."""
    cases = own_table("cases").rename(columns={"verdict": "gold"})
    return cases[cases["corpus"].isin(corpora) & (cases["gold"] != "new")]


def read_labels(corpora):
    """List these corpora's labelled occurrences."""
    labels = own_table("labels")
    return labels[labels["corpus"].isin(corpora)]


def read_marked(data, name):
    """Read a set of marked occurrences as lines."""
    rows = pd.read_json(data / f"usage/{name}.jsonl.xz", lines=True, dtype=False)
    parts = [(t[:a], t[a:b], t[b:]) for t, a, b in rows[["text", "start", "end"]].to_numpy()]
    lines = pd.DataFrame(parts, columns=["left", "match", "right"])
    return lines.assign(expression=rows["target"], id=rows["id"], label=rows["label"])


def marked(lines):
    """Turn lines into rows that `mwe.trace` reads."""
    lines = lines.reset_index(drop=True)
    start = lines["left"].str.len()
    text = lines["left"] + lines["match"] + lines["right"]
    marks = {"target": lines["expression"], "start": start, "end": start + lines["match"].str.len()}
    return lines[["id", "date"]].assign(text=text, **marks)


def dealt(lines, name):
    """Date lines evenly from 1950 to 1999 in their order, each as a document of its own."""
    years = 1950 + np.arange(len(lines)) * 50 // len(lines)
    ids = [f"{name} {number}" for number in range(len(lines))]
    return lines.assign(expression=name, id=ids, date=years.astype(str))


def count(flags):
    return f"{int(np.sum(flags))} of {len(flags)}"
