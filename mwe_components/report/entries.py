"""The page's data for each traced expression."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..usage.verdict.criteria import DIFFER
from .findings import certainty, headline, remarks
from .lines import landmarks, line_rows, packed_lines
from .summaries import Summary, filled_rows
from .text import file_stems, json_size

_ENTRY_SHARE = 0.6  # of the room, which leaves the rest for concordances
_MOST_GROUPS = 200


def entries_for(
    summaries: Sequence[Summary],
    tables: Mapping[str, pd.DataFrame],
    record: Mapping[str, Any],
    room: int,
    notes: list[str],
) -> list[dict[str, Any]]:
    """Describe the summaries within `room` bytes. Add to `notes` what had to be left out."""
    occurrences, fields = tables["occurrences"], record.get("field_columns", [])
    write = partial(line_rows, fields=fields, periods=summaries[0].periods)
    places = occurrences.groupby("expression", sort=False).indices
    groups = _grouped(tables["groups"]) if "groups" in tables else {}
    examples: dict[str, list[Any]] = {}
    for row in record.get("examples", ()):
        examples.setdefault(row["expression"], []).append(row)

    entries: list[dict[str, Any]] = []
    needed, size = [], 0
    stems = file_stems(summary.expression for summary in summaries)
    for summary, stem in zip(summaries, stems, strict=True):
        own = occurrences.iloc[places.get(summary.expression, [])]
        entry = _entry(summary)
        entry |= {"file": stem, "lineCount": len(own), "hasLines": len(own) > 0}
        entry |= {"groups": groups.get(summary.expression)}
        entry["examples"] = examples.get(summary.expression, [])
        for number, usage in enumerate(entry["usages"]):
            typical, titles = landmarks(own[own["usage"] == usage["name"]], summary, number)
            lines = write(own.loc[[*typical, *titles]])
            named = (", ".join(each).capitalize() for each in titles.values())
            usage["typical"] = lines[: len(typical)]
            usage["landmarks"] = list(zip(named, lines[len(typical) :], strict=True))
            needed += [*typical, *titles]
        if size + (own_size := json_size(entry)) > _ENTRY_SHARE * room:
            notes.append(
                f"This page has the first {len(entries):,} of {len(summaries):,} traced "
                "expressions. verdicts.csv has them all."
            )
            break
        entries.append(entry)
        size += own_size

    shown = {each["expression"]: places[each["expression"]] for each in entries if each["hasLines"]}
    packed, count = packed_lines(occurrences, shown, needed, write, room - size)
    if count < len(occurrences):
        notes.append(
            f"This page has {count:,} of the {len(occurrences):,} lines. Those of the most "
            "frequent expressions are a random sample. occurrences.csv has them all."
        )
    if any(len(each) == _MOST_GROUPS for each in groups.values()):
        notes.append(f"This page has up to {_MOST_GROUPS} groups. groups.csv has them all.")
    return [entry | {"packed": packed.get(entry["expression"])} for entry in entries]


def _entry(summary: Summary) -> dict[str, Any]:
    unit, frequencies = summary.frequency
    usages = [
        {
            "name": usage["usage"],
            "count": int(usage["count"]),
            "words": summary.words(number),
            "counts": summary.counts[number].round().astype(int).tolist(),
            "frequency": [float(f"{value:.3g}") for value in frequencies[number].tolist()],
            **{
                name: _per_cent(getattr(summary, name)[number])
                for name in ("shares", "low", "high")
            },
        }
        for number, usage in enumerate(summary.usages)
    ]
    row = summary.verdict
    labels = [row["verdict"]] * summary.periods.dated + [f"groups {DIFFER}"] * summary.groups_differ
    return {
        **{name: row[name] for name in ("expression", "occurrences", "documents")},
        "title": summary.title,
        "labels": labels,
        "headline": headline(summary),
        "certainty": re.sub(" ([<=]) ", "\u00a0\\1\u00a0", certainty(summary)),  # on one line
        "remarks": remarks(summary),
        "groupsReason": row.get("groups_reason"),
        "changed": summary.changed,
        "onset": summary.onset,
        "onsetDate": row.get("onset"),
        "attested": summary.attested.tolist(),
        "unit": unit,
        "usages": usages,
    }


def _grouped(table: pd.DataFrame) -> dict[str, list[dict[str, Any]]]:
    """List each expression's groups, those with the most documents first."""
    shares = {"share": "share", "low": "share_low", "high": "share_high"}
    table = table.assign(**{name: _per_cent(table[column]) for name, column in shares.items()})
    listed: dict[str, dict[str, Any]] = {}
    for row in filled_rows(table.sort_values("documents", ascending=False, kind="stable")):
        own = listed.setdefault(row["expression"], {})
        group = {"name": row["group"], "documents": row["documents"], "usages": []}
        usage = {name: row.get(name) for name in (*shares, "count", "onset")}
        own.setdefault(row["group"], group)["usages"].append(usage)
    return {name: list(own.values())[:_MOST_GROUPS] for name, own in listed.items()}


def _per_cent(shares: Any) -> list[int]:
    return np.nan_to_num(100 * np.asarray(shares, float)).round().astype(int).tolist()
