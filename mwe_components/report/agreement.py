"""Labelled shares beside inferred shares, as in Figure 1 of Emms and Jayapal."""

import numpy as np
import pandas as pd
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .style import Plot, styled, usage_look
from .text import printable

_MOST_EXPRESSIONS = 40


def agreement_figure(shares: pd.DataFrame, scores: pd.DataFrame) -> Figure:
    """Draw a row for each expression. A usage has the colour of the label that it matches."""
    scores = scores.head(_MOST_EXPRESSIONS)
    with styled():
        figure = Plot(figsize=(7.5, 0.2 + 2.2 * len(scores)))
        grid = figure.subplots(len(scores), 2, sharex="row", sharey=True, squeeze=False)
        for panels, score in zip(grid, scores.itertuples(), strict=True):
            rows = shares[shares["expression"] == score.expression]
            series = rows["label"].fillna("usage " + rows["usage"])
            styles = {name: number for number, name in enumerate(series.unique())}
            titles = [
                f"{printable(score.expression)}: {score.labelled:,} labelled",
                f"inferred (ARI {score.ari:.2f})",
            ]
            for panel, source, title in zip(panels, ["labelled", "inferred"], titles, strict=True):
                for name, line in rows[rows["source"] == source].groupby(series, sort=False):
                    usage = line["usage"].iloc[0]
                    panel.plot(
                        np.array(line["period"], "datetime64[D]"),
                        line["share"],
                        **usage_look(styles[name]),
                        markersize=3,
                        label=printable(str(name) if pd.isna(usage) else f"usage {usage}"),
                    )
                panel.set(title=title, ylim=(-0.05, 1.05))
                panel.yaxis.set_major_formatter(PercentFormatter(1))
                panel.xaxis.set_major_formatter(
                    ConciseDateFormatter(panel.xaxis.get_major_locator())
                )
                panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=5, fontsize=8)
    return figure
