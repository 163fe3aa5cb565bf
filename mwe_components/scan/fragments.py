"""Telling which expressions of a scan are overlapping pieces of one change."""

import pandas as pd

_SHARED = 0.4  # of the occurrences of either one


def group_fragments(verdicts: pd.DataFrame, occurrences: pd.DataFrame) -> dict[str, list[str]]:
    """Map each labelled expression to the weaker ones that mostly occur in the same places."""
    counts = occurrences["expression"].value_counts()
    places = occurrences[["expression", "id", "start", "end"]].sort_values(["id", "start"])
    overlaps = []
    for lag in range(1, 6):  # few short n-grams can start within one
        earlier = places.shift(lag)
        overlapping = ((earlier["id"] == places["id"]) & (earlier["end"] > places["start"])).fillna(
            False
        )
        overlaps.append(places[["expression"]].assign(other=earlier["expression"])[overlapping])
    shared = pd.concat(overlaps).value_counts().to_dict()

    def same(one: str, other: str) -> bool:
        both = shared.get((one, other), 0) + shared.get((other, one), 0)
        return both >= _SHARED * min(counts[one], counts[other])

    groups: dict[str, list[str]] = {}
    labelled = verdicts[verdicts["expression"].isin(counts.index)]
    for expression in labelled["expression"]:
        leader = next((leader for leader in groups if same(leader, expression)), None)
        if leader is None:
            groups[expression] = []
        else:
            groups[leader].append(expression)
    return groups
