"""Python's `compare_runs()`: the ranking as a data frame. The terminal and R need no pandas."""

import html
import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from tutor.api.rank import rank_log
from tutor.arguments import PathLike
from tutor.text import printable
from tutor.views.ranking import curves


def compare_runs(
    log: PathLike, *, by: str | None = None, best: str | None = None, group_seeds: bool = False
) -> pd.DataFrame:
    """Say which training is best: a data frame with a row for each, the best first.

    The columns are `run` (the training's folder), the settings that vary, `best`, `best_step`,
    `last`, `last_step` and `finding`. It prints with the measure that ranks it, and its `plot()`
    draws that measure.

    Args:
        log: a folder that holds the trainings, or a zip of it.
        by: the measure, such as "loss" or "validation/auc". By default, a held-out score or loss.
        best: "low" or "high", for a measure whose name does not tell which is good.
        group_seeds: make one row of the trainings that differ only in their seed. The results
            are then `mean`, `spread` and `seeds`.
    """
    ranking = rank_log(log, by, best, group_seeds)
    table = Runs({name: _column(name, values) for name, values in ranking.columns.items()})
    table.notes, table._curves = ranking.notes, curves(ranking)
    return table


def _column(name: str, values: list) -> pd.Series:
    cells = [math.nan if value is None else value for value in values]
    return pd.Series(cells, dtype=object if name == "finding" else None)


class _Plot(pd.plotting.PlotAccessor):
    def __init__(self, table: "Runs") -> None:
        super().__init__(table)
        self._table = table

    def __call__(self, *args: Any, **options: Any) -> Any:
        """Draws the measure of the first rows. Given `x`, `y` or `kind`, it is pandas' own plot."""
        if args or options.keys() & {"x", "y", "kind"} or "run" not in self._table:
            return super().__call__(*args, **options)
        from tutor.views.scalar_figure import draw_ranked  # a table need not wait for Matplotlib

        return draw_ranked(self._table._curves, list(self._table["run"]), **options)


class Runs(pd.DataFrame):
    """A data frame that prints below its `notes`, and whose `plot()` draws training curves."""

    _metadata = ["notes", "_curves"]  # pandas hands these on to a part of the table
    notes: Sequence[str] = ()
    _curves: Sequence[dict[str, Any]] = ()

    @property
    def _constructor(self) -> type["Runs"]:
        return Runs

    @property
    def plot(self) -> _Plot:
        return _Plot(self)

    def __repr__(self) -> str:
        most = pd.get_option("display.max_rows")
        table = self.to_string(na_rep="", float_format="{:.7g}".format, max_rows=most)
        return "\n".join([*self.notes, *map(printable, table.split("\n"))])

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()
        return table and "".join(f"<p>{html.escape(note)}</p>" for note in self.notes) + table
