"""Finding the expressions of a scan that overlap, and so report the same change."""

import pandas as pd

_SHARED = 0.4  # of the occurrences of either one


def group_fragments(
    changes: pd.DataFrame, entries: pd.Series, occurrences: pd.DataFrame
) -> dict[str, list[str]]:
    """Map each expression to the weaker ones that inflect it, or mostly overlap with it."""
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
        return entries[one] == entries[other] or both >= _SHARED * min(counts[one], counts[other])

    groups: dict[str, list[str]] = {}
    for expression in changes["expression"]:
        leader = next((leader for leader in groups if same(leader, expression)), None)
        if leader is None:
            groups[expression] = []
        else:
            groups[leader].append(expression)
    return groups
