"""The figures of an expression's history, and of the best candidates."""

import gc
import textwrap
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .findings import certainty, headline
from .style import Plot, save_figure, styled, usage_look
from .summaries import Summary, axis_ticks
from .text import printable, shortened

_NO_GLYPH = "Glyph "
_GREY = "#555555"
_MOST_COUNTS = 32  # periods, above which their counts would overlap
_WIDTH, _LEFT, _RIGHT = 7.0, 0.85, 0.2  # inches


def history_figure(summary: Summary) -> Figure:
    """Draw the usages' shares with their intervals and the onset, above their frequencies."""
    # A fixed layout, in inches, is drawn in half the time of one that has to be measured.
    caption = textwrap.wrap(printable(f"{headline(summary)} {certainty(summary)}"), 100)
    heading = 0.43 + 0.16 * len(caption)
    height = 3.8 + heading + 0.18 * len(summary.usages)

    def box(bottom: float, tall: float) -> tuple[float, float, float, float]:
        return _LEFT / _WIDTH, bottom / height, 1 - (_LEFT + _RIGHT) / _WIDTH, tall / height

    with styled():
        figure = Plot(figsize=(_WIDTH, height))
        figure.set_layout_engine("none")
        shares, frequency = figure.add_axes(box(1.6, 1.9)), figure.add_axes(box(0.35, 0.9))
        _draw_shares(shares, summary)
        _draw_onset(shares, summary)
        _draw_frequency(frequency, summary)
        ticks = axis_ticks(summary.periods)
        for axes in (shares, frequency):
            axes.set_xticks([place for place, _ in ticks], [date for _, date in ticks])
            axes.set_xlim(0, summary.periods.count)
            axes.grid(False, axis="x")
            axes.yaxis.set_label_coords(-0.08, 0.5)
        shares.tick_params(labelbottom=False)
        x, title = _LEFT / _WIDTH, shortened(printable(summary.title), 50)
        figure.text(x, 1 - 0.28 / height, title, size=12, weight="bold")
        figure.text(x, 1 - 0.38 / height, "\n".join(caption), size=8, color=_GREY, va="top")
        corner = (x, 1 - heading / height)
        figure.legend(
            loc="upper left", bbox_to_anchor=corner, borderaxespad=0, borderpad=0, fontsize=8.5
        )
    return figure


def write_history(task: tuple[Summary, Path]) -> bool:
    """Save a summary's figure under a stem, as SVG and PNG. Tell if a font lacked a character."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", _NO_GLYPH)
        save_figure(history_figure(task[0]), task[1])
    gc.collect()  # a figure is a cycle, and its pixels would pile up in the worker
    return any(str(each.message).startswith(_NO_GLYPH) for each in caught)


def candidates_figure(candidates: pd.DataFrame, measure: str) -> Figure:
    """Draw a bar for each candidate, with its count."""
    with styled():
        figure = Plot(figsize=(_WIDTH, 0.8 + 0.22 * len(candidates)))
        axes, places = figure.subplots(), range(len(candidates))
        bars = axes.barh(places, candidates[measure], height=0.7)
        counts = [f"n = {count:,.0f}" for count in candidates["count"]]
        axes.bar_label(bars, counts, padding=3, size=7, color=_GREY)
        names = [shortened(printable(name), 40) for name in candidates["form"]]
        axes.set_yticks(places, names, parse_math=False)
        axes.set(xlabel=measure, ylim=(len(candidates) - 0.4, -0.6), xmargin=0.12)
        axes.grid(False, axis="y")
    return figure


def _draw_shares(axes: Axes, summary: Summary) -> None:
    x = summary.attested + 0.5
    for usage, shares in enumerate(summary.shares):
        look, words = usage_look(usage), ", ".join(summary.words(usage)[:6])
        name = summary.label(usage) + f" ({summary.verdict['verdict']})" * (
            usage == summary.changed
        )
        low, high = summary.low[usage], summary.high[usage]
        axes.fill_between(x, low, high, color=look["color"], alpha=0.13, lw=0)
        axes.plot(
            x,
            shares,
            **look,
            markersize=3.5 if len(x) <= 2 * _MOST_COUNTS else 1.5,
            label=shortened(printable(name + f": {words}" * bool(words)), 90),
        )
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    axes.set(ylim=(-0.04, 1.04), ylabel="Share, with 95% interval")


def _draw_onset(axes: Axes, summary: Summary) -> None:
    if summary.onset is None:
        return
    low, onset, high = summary.onset
    axes.axvline(onset, color="black", linewidth=0.8)
    above = axes.get_xaxis_transform()
    axes.plot([low, high], [1, 1], "|-", color="black", lw=0.8, transform=above, clip_on=False)
    place = onset / summary.periods.count
    side = "left" if place < 0.1 else "center" if place < 0.9 else "right"
    axes.text(onset, 1.045, f"onset {summary.verdict['onset']}", transform=above, ha=side, size=8)


def _draw_frequency(axes: Axes, summary: Summary) -> None:
    unit, values = summary.frequency
    tops = values.cumsum(axis=0)
    # One outline for each usage, with gaps between the periods, is far quicker than a bar for each.
    edges = (summary.attested[:, None] + np.array([0.1, 0.9])).ravel()
    for usage in reversed(range(len(tops))):
        steps = np.column_stack([tops[usage], np.zeros(len(summary.attested))]).ravel()[:-1]
        axes.stairs(steps, edges, fill=True, color=usage_look(usage)["color"], lw=0)
    axes.set(ylim=(0, tops.max() * 1.05 or 1), ylabel=unit.replace(" words", "\nwords"))
    axes.yaxis.set_major_locator(MaxNLocator(3))
    axes.yaxis.set_major_formatter(lambda value, _: _brief(value))
    if summary.periods.count <= _MOST_COUNTS:
        look = {"transform": axes.get_xaxis_transform(), "size": 6, "color": _GREY}
        axes.text(0, 1.1, "n  ", look, ha="right")
        for period, count in zip(summary.attested, summary.counts.sum(axis=0), strict=True):
            axes.text(period + 0.5, 1.1, _brief(count), look, ha="center")


def _brief(value: float) -> str:
    size, suffix = (1e6, "M") if value >= 1e6 else (1e3, "k") if value >= 1e3 else (1, "")
    return f"{round(value / size, 1 if suffix else 3):g}{suffix}"
