"""Plots for HTML pages, as data URIs for <img src>.

Titles and legends are the page's job: there, any script shows, and a tag is only text.
"""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tutor.logs import Histogram

MOST_POINTS = 150  # a longer curve is drawn as this many means, over its faint extremes
PERCENTILES = (0, 7, 16, 31, 50, 69, 84, 93, 100)  # those of TensorBoard's Distributions tab
# Okabe and Ito's colours suit colour-blind readers. In grey, markers tell trainings apart.
COLOURS = ("#0072B2", "#D55E00", "#000000", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_DASHES = {"validation": "--", "test": (0, (7, 2))}  # all other data gets a solid line
_MARKERS = "os^DvPX<>*h1"  # one for each line that a plot of the report may have
_LOOK: Any = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.limits": (-4, 6),
    "axes.formatter.useoffset": False,
    "grid.color": "#e4e4e4",
    "svg.fonttype": "none",
    "svg.hashsalt": "tutor",
}


class Line(NamedTuple):
    style: int  # 0, 1, 2, ...: the same number gives the same look in every plot and in `swatch`
    steps: Sequence[int]
    values: Sequence[float]
    split: str = "training"  # the data that it is about


def curve_plot(
    lines: Sequence[Line], *, wide: bool = False, crowd: bool = False, mark: int | None = None
) -> str:
    """Overlaid curves, for a third of the page or, if `wide`, half of it.

    A `crowd`, such as a whole class, is drawn as thin, faint lines. `mark` is a step to point at.
    """
    with _axes(4.8, 2.8) if wide else _axes(3.3, 2.1) as axes:
        for order, line in enumerate(lines):
            steps, values = np.array(line.steps, float), _drawable(line.values)
            look = line_look(line.style, line.split)
            if len(steps) > MOST_POINTS:
                edges = np.linspace(0, len(steps), MOST_POINTS, endpoint=False).astype(int)
                sizes = np.diff(edges, append=len(steps))
                extremes = [f.reduceat(values, edges) for f in (np.fmin, np.fmax)]
                steps, values = (np.add.reduceat(a, edges) / sizes for a in (steps, values))
                if not crowd:
                    faint = {"color": look["color"], "alpha": 0.25, "linewidth": 0.6}
                    axes.plot(steps.repeat(2), np.ravel(extremes, "F"), **faint)
            if crowd:
                dot = "." if len(steps) == 1 else None
                axes.plot(steps, values, color=look["color"], alpha=0.3, linewidth=0.8, marker=dot)
            else:
                axes.plot(steps, values, markevery=turns(len(steps), order, len(lines)), **look)
        if _needs_log_axis([_drawable(line.values) for line in lines]):
            axes.set_yscale("log")
        _mark(axes, mark)
        return _data_uri(axes)


def distribution_plot(
    steps: Sequence[int],
    histograms: Sequence[Histogram | None],
    wide: bool = False,
    mark: int | None = None,
) -> str:
    """The median as a line, inside ever paler bands out to the extremes."""
    levels = np.array([_percentiles(histogram) for histogram in histograms]).T
    x = np.array(steps, float)
    if len(set(steps)) == 1:  # one step has no width
        x, levels = x[-1] + np.array([-0.5, 0.5]), levels[:, [-1, -1]]
    with _axes(3.3, 2.1) if wide else _axes(2.6, 1.7) as axes:
        for band in range(4):
            axes.fill_between(x, levels[band], levels[-1 - band], fc=COLOURS[0], alpha=0.2)
        axes.plot(x, levels[4], color="black", linewidth=1)
        _mark(axes, mark)
        return _data_uri(axes)


def swatch(style: int, split: str) -> str:
    """A piece of line, for a legend."""
    with _axes(0.5, 0.16) as axes:
        axes.set_position((0, 0, 1, 1))
        axes.set_axis_off()
        axes.plot([0, 1, 2], [0, 0, 0], markevery=[1], **line_look(style, split))
        return _data_uri(axes)


def line_look(style: int, split: str) -> dict[str, Any]:
    """A training has one colour and one marker. Its held-out data is dashed."""
    return {
        "color": COLOURS[style % len(COLOURS)],
        "linestyle": _DASHES.get(split, "-"),
        "marker": _MARKERS[style % len(_MARKERS)],
        "markersize": 4.5,
        "markerfacecolor": "white",
        "linewidth": 1.2,
    }


def turns(points: int, order: int, lines: int) -> tuple[int, int]:
    """A line's first marker, and the step to the next. So identical curves both show."""
    every = max(1, points // 5)
    return every * order // lines, every


def _needs_log_axis(curves: list[np.ndarray]) -> bool:
    """Whether the largest value would flatten a quarter of a curve. One tiny value does not."""
    curves = [values[np.isfinite(values)] for values in curves]
    every = np.concatenate([[], *curves])
    if not every.size or every.min() <= 0:
        return False
    long = [values for values in curves if values.size > 1] or [every]
    return every.max() > 200 * min(np.quantile(values, 0.25, method="higher") for values in long)


def _mark(axes: Axes, step: int | None) -> None:
    if step is not None:
        axes.axvline(float(step), color="#555555", linewidth=0.8, linestyle="--", zorder=1)
        above = axes.get_xaxis_transform()
        axes.text(float(step), 1.01, f"step {step}", transform=above, ha="center", va="bottom")


def _drawable(values: Any) -> np.ndarray:
    """NaN leaves a gap. So do infinities, and numbers too large to lay out an axis for."""
    array = np.array(values, float)
    return np.where(np.abs(array) < 1e100, array, np.nan)


def _percentiles(histogram: Histogram | None) -> np.ndarray:
    left, right, counts = map(_drawable, histogram or ([], [], []))
    filled = counts > 0
    if not filled.any():
        return np.full(len(PERCENTILES), np.nan)
    below = np.cumsum(counts[filled])
    ranks = np.column_stack([below - counts[filled], below]).ravel() / below[-1] * 100
    return np.interp(PERCENTILES, ranks, np.column_stack([left[filled], right[filled]]).ravel())


@contextmanager
def _axes(width: float, height: float) -> Iterator[Axes]:
    with matplotlib.rc_context():  # the user's own settings stay out, and stay as they are
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_LOOK)
        left, bottom = 0.6 / width, 0.42 / height  # room for the labels, which is set in inches
        box = (left, bottom, abs(0.95 - left), abs(0.92 - bottom))
        axes = Figure(figsize=(width, height)).add_axes(box, xlabel="step")
        axes.xaxis.set_major_locator(
            MaxNLocator(round(width * 1.5), steps=[1, 2, 5], integer=True, min_n_ticks=1)
        )
        axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))
        yield axes


def _data_uri(axes: Axes) -> str:
    svg = io.BytesIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    axes.figure.savefig(svg, format="svg", metadata=no_metadata)  # type: ignore[union-attr]
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
