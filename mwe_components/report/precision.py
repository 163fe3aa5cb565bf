"""Precision curves."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, PercentFormatter, StrMethodFormatter

from .style import COLOURS, DASHES, Plot, styled


def precision_figure(curves: pd.DataFrame) -> Figure:
    """Draw a panel for each pattern, with the precision of each measure's n best."""
    patterns = curves.groupby("pattern", sort=False)
    others = [name for name in curves["measure"].unique() if name != "score"]
    looks = {"score": {"color": COLOURS[-1], "linewidth": 2.4, "zorder": 3}}
    for place, name in enumerate(others):
        dash, colour = divmod(place, len(COLOURS) - 1)
        looks[name] = {"color": COLOURS[colour], "linestyle": DASHES[dash % len(DASHES)]}
    with styled():
        figure = Plot(figsize=(7, 0.6 + 2.9 * len(patterns)))
        panels = figure.subplots(len(patterns), squeeze=False)[:, 0]
        lines = {}
        for axes, (pattern, rows) in zip(panels, patterns, strict=True):
            for name, curve in rows.groupby("measure", sort=False):
                [lines[name]] = axes.plot(curve["n"], curve["precision"], **looks[name])
            chance = rows["precision"].iloc[-1]  # every curve ends at the whole list
            lines["chance"] = axes.axhline(chance, color="grey", linewidth=0.8)
            axes.set(title=pattern, xlabel="n", ylabel="Precision of the n best", xscale="log")
            axes.set_ylim(bottom=0)
            axes.margins(x=0)
            steps = (1, 2, 5) if rows["n"].max() < 5000 else (1,)
            axes.xaxis.set_major_locator(LogLocator(subs=steps))
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.xaxis.set_minor_formatter("")
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(lines.values(), lines.keys(), loc="outside right upper")
    return figure
