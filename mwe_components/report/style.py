"""One look for every figure: fit for print, and readable without telling red from green."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib.rcsetup
import matplotlib.style
from matplotlib.figure import Figure

# Okabe and Ito's colours, without the yellow that vanishes on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
DASHES = ("solid", "dashed", "dotted", "dashdot")

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a corpus's "$x^2$" is text
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.prop_cycle": matplotlib.rcsetup.cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E5E5E5",
    "lines.linewidth": 1.3,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 300,
    "svg.hashsalt": "mwe",  # so that equal figures give equal files
}


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style to what is drawn in this block, whatever the user's own settings are."""
    with matplotlib.style.context(["default", _STYLE]):
        yield


def save_figure(figure: Figure, stem: Path) -> None:
    """Write `stem.svg` and `stem.png`."""
    with styled():
        figure.savefig(f"{stem}.svg", metadata={"Date": None})
        figure.savefig(f"{stem}.png")
