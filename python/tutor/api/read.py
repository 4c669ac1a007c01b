"""`read_log()`: a log as a pandas data frame that plots itself."""

import math
import os
import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd

from tutor.errors import TutorError
from tutor.patterns import matching_any
from tutor.views import tables

_MOST_PANELS = 36


def read_log(log: str | os.PathLike[str], *, kind: str = "scalar") -> pd.DataFrame:
    """Every point of a folder, an event file or a zip, as stored: none sampled or dropped.

    The columns are run, tag, step and wall_time (seconds since 1970), and then by kind:

        scalar      value                     `read_log(log).plot()` draws these
        histogram   left, right, count        a row for each bucket
        image       width, height, encoded    a row for each picture
        audio       label, encoded            a row for each clip
        text        text                      a row for each string
        hparams     name, value               a row for each hyperparameter

    If a file is damaged, you get all that precedes the damage, and a warning.
    """
    loaded = tables.load_for_table(log, kind)
    for message in tables.damage_warnings(loaded):
        warnings.warn(message, stacklevel=2)
    frame = pd.DataFrame(tables.columns(loaded, kind)).astype({"step": "int64"})
    return Scalars(frame) if kind == "scalar" else frame


class _Plot(pd.plotting.PlotAccessor):
    def __init__(self, frame: pd.DataFrame) -> None:
        super().__init__(frame)
        self._frame = frame

    def __call__(self, *args: Any, tags: str | Sequence[str] = (), **options: Any) -> Any:
        """Draws a panel for each tag, or those that match `tags`, and a line for each run.

        Given `x`, `y` or `kind`, it is pandas' own plot.
        """
        is_whole = {"run", "tag", "step", "value"} <= set(self._frame.columns)
        if args or options.keys() & {"x", "y", "kind"} or not is_whole:
            return super().__call__(*args, **options)
        return _draw(self._frame, [tags] if isinstance(tags, str) else tags, **options)


class Scalars(pd.DataFrame):
    """A data frame whose `plot()` draws training curves."""

    @property
    def _constructor(self) -> type["Scalars"]:
        return Scalars

    @property
    def plot(self) -> _Plot:
        return _Plot(self)


def _draw(frame: pd.DataFrame, patterns: Sequence[str], **figure_options: Any) -> Any:
    import matplotlib.pyplot as plt

    from tutor.views.plots import COLOURS, DASHES

    tags = matching_any(patterns or ["*"], frame["tag"].unique())
    if not tags:
        raise TutorError("There are no scalars to draw. frame.tag.unique() lists the tags.")
    if len(tags) > _MOST_PANELS:
        message = f"Drawing the first {_MOST_PANELS} of {len(tags)} tags. Choose others with tags=."
        warnings.warn(message, stacklevel=3)
        tags = tags[:_MOST_PANELS]
    frame = frame[frame["tag"].isin(tags)]
    runs = list(frame["run"].value_counts().index)  # the densest first, so that it hides no other
    width = min(4, math.ceil(math.sqrt(len(tags))))
    height = math.ceil(len(tags) / width)
    size = (3.2 * width + 1.5, 2.2 * height + 1)
    figure = plt.figure(**{"figsize": size, "layout": "constrained", **figure_options})
    lines = {}
    with plt.rc_context({"text.parse_math": False}):  # a tag with $ in it is no formula
        for number, tag in enumerate(tags, 1):
            axes = figure.add_subplot(height, width, number, xlabel="step")
            axes.set_title(tag, fontsize=9)
            by_run = dict(iter(frame[frame["tag"] == tag].groupby("run")))
            for index, run in enumerate(runs):
                if (points := by_run.get(run)) is None:
                    continue
                (lines[run],) = axes.plot(
                    points["step"],
                    points["value"],
                    color=COLOURS[index % len(COLOURS)],
                    linestyle=DASHES[index % len(DASHES)],
                    marker="." if len(points) <= 20 else None,
                )
        if runs != ["."]:  # the log's own folder is its only run, and has no name to show
            figure.legend(lines.values(), lines, loc="outside lower center", ncols=3, frameon=False)
    if "inline" in plt.get_backend():
        # A notebook shows a cell's last value, and then each open figure. Once is enough.
        figure._repr_mimebundle_ = lambda **_: plt.close(figure) or {}  # type: ignore
    return figure
