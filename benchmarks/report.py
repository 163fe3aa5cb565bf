"""Time `mwe report` on 1,000 traced expressions and 400,000 candidates, made up at random."""

import shutil
import subprocess
import sys
import time
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import spacy

import mwe_components as mwe
from mwe_components.corpus.dates.periods import Periods
from mwe_components.discovery.candidates import SCORES
from mwe_components.settings import DiscoverySettings, TraceSettings

EXPRESSIONS, CANDIDATES, OCCURRENCES = 1_000, 400_000, 200_000
USAGES, PERIODS = ["1", "2", "3"], Periods("1900", 4, "Y", 30)
PATTERNS = ["ngram", "adj-noun", "noun-noun", "verb-obj"]
RECORD = {
    "inputs": [],
    "corpus": {"lang": "en", "documents": 50_000, "undated": 0, "words": 50_000_000}
    | {"first": "1900", "last": "2019"},
}

rng = np.random.default_rng(0)
WORDS = np.array(["".join(rng.choice([*"etaoinshrdlu"], 6)) for _ in range(20_000)], object)


def phrases(count, length, between=" "):
    return [between.join(words) for words in rng.choice(WORDS, (count, length)).tolist()]


def with_lines(table):
    size = len(table)
    return table.assign(
        id=[f"document-{n}" for n in rng.integers(50_000, size=size)],
        start=rng.integers(10_000, size=size),
        end=rng.integers(10_000, size=size),
        date=rng.integers(1900, 2020, size).astype(str),
        left=phrases(size, 15),
        match=table["expression"],
        right=phrases(size, 15),
    )


def discovery():
    candidates = pd.DataFrame(rng.random((CANDIDATES, len(SCORES))), columns=SCORES).assign(
        expression=phrases(CANDIDATES, 2),
        pattern=rng.choice(PATTERNS, CANDIDATES),
        rank=range(1, CANDIDATES + 1),
        count=rng.integers(5, 1000, CANDIDATES),
        documents=5,
        rivals=phrases(CANDIDATES, 3, " (2); "),
    )
    best = candidates.groupby("pattern").head(1000)[["expression", "pattern"]]
    record = RECORD | {"settings": asdict(DiscoverySettings()), "patterns": PATTERNS}
    examples = with_lines(best.loc[best.index.repeat(3)])
    return mwe.Discovery(candidates, examples, record | {"thesaurus": None})


def trace():
    expressions = pd.DataFrame({"expression": phrases(EXPRESSIONS, 3)})
    verdicts = expressions.assign(
        occurrences=OCCURRENCES // EXPRESSIONS, documents=100, verdict="emerged", usage="3"
    ).assign(onset="1960", onset_low="1950", onset_high="1965", q_value=0.002, trend="rising")
    usages = expressions.merge(pd.DataFrame({"usage": USAGES, "number": [1, 2, 3]}), how="cross")
    timeline = usages.merge(pd.DataFrame({"period": PERIODS.names}), how="cross")
    shares = rng.random(len(timeline))
    timeline = timeline.assign(
        count=rng.integers(1, 200, len(timeline)), share=shares, per_million=100 * shares
    ).assign(share_low=shares**2, share_high=shares**0.5)
    occurrences = usages.sample(OCCURRENCES, replace=True, random_state=0).sort_index()
    occurrences = with_lines(occurrences).assign(probability=rng.random(OCCURRENCES) ** 0.1)
    usages = usages.assign(count=70, words=phrases(len(usages), 10, ", "))
    record = RECORD | {"settings": asdict(TraceSettings()), "periods": asdict(PERIODS)}
    record |= {"screened": 0, "absent": []}
    return mwe.Trace(verdicts, timeline, usages, occurrences, record, lambda: spacy.blank("xx"))


def opening_seconds(page, chromium):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=chromium).new_page()
        start = time.perf_counter()
        tab.goto(page.as_uri())
        tab.wait_for_selector(".finding")
        return time.perf_counter() - start


def main():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        discovery().save(folder)
        trace().save(folder)
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "mwe_components", "report", folder], check=True)
        print(f"\nWritten in {time.perf_counter() - start:.1f} s")
        for name in ("report.html", "results.xlsx"):
            print(f"{name}: {(folder / name).stat().st_size / 1e6:.1f} MB")
        if chromium := shutil.which("chromium"):
            print(f"Opened in {opening_seconds(folder / 'report.html', chromium):.1f} s")


if __name__ == "__main__":
    main()
