"""Picking an expression's rows from a table of results."""

from difflib import get_close_matches

import pandas as pd

from ..errors import MweError


def select_rows(table: pd.DataFrame, name: str, column: str = "expression") -> pd.DataFrame:
    """Select the rows with this name, as written or else in any letter case."""
    known = table[column].unique().tolist()
    same = [name] if name in known else [k for k in known if k.casefold() == name.casefold()]
    if not same:
        hint = "".join(f" Did you mean {close!r}?" for close in get_close_matches(name, known, 1))
        raise MweError(f"These results have no rows for the {column} {name!r}.{hint}")
    return table[table[column] == same[0]].reset_index(drop=True)
