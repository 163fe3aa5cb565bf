"""`mwe concordance`."""

import shutil
import sys
from typing import Annotated, Any

import typer

import mwe_components as mwe

from ..report.text import counted, printable, shortened
from .options import Inputs, with_settings

_WIDEST_ID, _WIDEST_MATCH, _NARROWEST_SIDE, _WIDEST_SIDE = 20, 40, 15, 140


@with_settings("concordance")
def concordance(
    inputs: Inputs,
    targets: Annotated[
        list[str],
        typer.Option("--target", help="An expression, such as '{take} place'; may be repeated."),
    ],
    lemmas: Annotated[bool, typer.Option("--lemmas", help="Match every word by lemma.")] = False,
    gap: Annotated[int, typer.Option(help="Allow this many other words in a target.")] = 0,
    limit: Annotated[int | None, typer.Option(min=1, help="Print only the earliest.")] = None,
    **options: Any,
) -> None:
    """Print the lines in which expressions occur, by date, with their documents' fields."""
    found = mwe.concordance(inputs, targets, lemmas=lemmas, gap=gap, **options)
    shown = found.iloc[:limit].fillna({"date": "undated", "id": ""})
    dates, ids, lefts, matches, rights = (
        [printable(cell) for cell in shown[name].tolist()]
        for name in ("date", "id", "left", "match", "right")
    )
    fields = shown.iloc[:, shown.columns.get_loc("right") + 1 :].to_numpy().tolist()
    cited = [printable(" · ".join(filter(None, row))) for row in fields]
    dated, named, matched, side = (
        max(map(len, cells), default=0) for cells in (dates, ids, matches, lefts)
    )
    side = min(side, _WIDEST_SIDE)
    if sys.stdout.isatty():  # a file or a pipe gets whole lines
        named = min(named, _WIDEST_ID)
        room = shutil.get_terminal_size().columns - dated - named - min(matched, _WIDEST_MATCH) - 4
        side = max(room // 2, _NARROWEST_SIDE)
        ids = [shortened(name, named) for name in ids]
        lefts, rights = [text[-side:] for text in lefts], [text[:side] for text in rights]
    previous = ""
    rows = zip(dates, ids, lefts, matches, rights, cited, strict=True)
    for date, name, left, match, right, citation in rows:
        place = typer.style(f"{date:{dated}}  {name:{named}}", dim=True)
        line = f"{place}  {left:>{side}}{typer.style(match, bold=True)}{right}"
        if not sys.stdout.isatty():
            line += f"\t{citation}" * bool(citation)
        elif citation != previous:  # there is no room beside the line
            typer.secho(previous := citation, dim=True)
        typer.echo(line)
    among = f"The first {len(shown):,} of " * (len(shown) < len(found))
    documents = counted(found["id"].nunique(), "document")
    typer.echo(f"{among}{counted(len(found), 'occurrence')} in {documents}.", err=True)
