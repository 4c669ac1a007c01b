"""`read_log()`: a log as a pandas data frame that plots itself."""

import os
import warnings
from collections.abc import Sequence
from typing import Any

import pandas as pd

from tutor.views import tables


def read_log(
    log: str | os.PathLike[str], *, kind: str = "scalar", tags: str | Sequence[str] | None = None
) -> pd.DataFrame:
    """Every point of a folder, an event file or a zip, as stored: none sampled or dropped.

    The columns are run, tag, step and wall_time (seconds since 1970), and then by kind:

        scalar      value                     `read_log(log).plot()` draws these
        histogram   left, right, count        a row for each bucket
        image       width, height, encoded    a row for each picture
        audio       label, encoded            a row for each clip
        text        text                      a row for each string
        hparams     name, value               a row for each hyperparameter

    `tags` keeps only the tags that match a pattern such as "*loss*", or one of several.

    If a file is damaged, you get all that precedes the damage, and a warning.
    """
    loaded = tables.load_for_table(log, kind)
    for message in tables.damage_warnings(loaded):
        warnings.warn(message, stacklevel=2)
    frame = pd.DataFrame(tables.columns(loaded, kind, tags)).astype({"step": "int64"})
    return Scalars(frame) if kind == "scalar" else frame


class _Plot(pd.plotting.PlotAccessor):
    def __init__(self, frame: pd.DataFrame) -> None:
        super().__init__(frame)
        self._frame = frame

    def __call__(self, *args: Any, tags: str | Sequence[str] = (), **options: Any) -> Any:
        """Draws a panel for each tag, or those that match `tags`, and a colour for each training.

        Given `x`, `y` or `kind`, it is pandas' own plot.
        """
        is_whole = {"run", "tag", "step", "value"} <= set(self._frame.columns)
        if args or options.keys() & {"x", "y", "kind"} or not is_whole:
            return super().__call__(*args, **options)
        from tutor.views.scalar_figure import draw_scalars  # reading need not wait for Matplotlib

        return draw_scalars(self._frame, [tags] if isinstance(tags, str) else tags, **options)


class Scalars(pd.DataFrame):
    """A data frame whose `plot()` draws training curves."""

    @property
    def _constructor(self) -> type["Scalars"]:
        return Scalars

    @property
    def plot(self) -> _Plot:
        return _Plot(self)
