"""One look for every figure: fit for print, and readable without telling red from green."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib.rcsetup
import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

# Okabe and Ito's colours, without the yellow that vanishes on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000")
DASHES = ("solid", "dashed", "dotted", "dashdot")
_MARKERS = "os^Dv"

# Matplotlib's own font has Latin, Greek and Cyrillic. These add other scripts, where installed.
_FALLBACKS = (
    "Noto Sans CJK JP",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
)
_INSTALLED = set(get_font_names())

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a corpus's "$x^2$" is text
    "font.family": ["DejaVu Sans", *(name for name in _FALLBACKS if name in _INSTALLED)],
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


class Plot(Figure):
    """A figure that a notebook displays, though pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        with styled(), BytesIO() as image:
            self.savefig(image, format="png", dpi=120)
            return image.getvalue()


def usage_look(usage: int) -> dict[str, Any]:
    """Give the colour, dashes and marker of a usage's line."""
    looks = {"color": COLOURS, "linestyle": DASHES, "marker": _MARKERS}
    return {name: values[usage % len(values)] for name, values in looks.items()}


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style to what is drawn in this block, whatever the user's own settings are."""
    with matplotlib.style.context(["default", _STYLE]):
        yield


def save_figure(figure: Figure, stem: Path) -> None:
    """Write `stem.svg` and `stem.png`."""
    # Without a layout engine, Matplotlib would consult this setting and draw each figure twice.
    with styled(), matplotlib.rc_context({"figure.constrained_layout.use": False}):
        figure.savefig(f"{stem}.svg", metadata={"Date": None})
        figure.savefig(f"{stem}.png")
