"""What `plot()` draws: a panel for each tag, a colour for each training, held-out data dashed.

A curve is a dict of `tag`, `label`, `training`, `split`, `steps` and `values`, as in R/curves.R.
"""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
from matplotlib import font_manager

from tutor.checks.diagnose.trainings import trainings_and_splits
from tutor.errors import TutorError
from tutor.patterns import matching_any
from tutor.views.plots import COLOURS, line_look, turns

Curve = dict[str, Any]
_MOST_PANELS = 36


def draw_scalars(frame: pd.DataFrame, patterns: Sequence[str], **figure_options: Any) -> Any:
    tags = matching_any(patterns or ["*"], frame["tag"].unique())
    if not tags:
        raise TutorError("There are no scalars to draw. frame.tag.unique() lists the tags.")
    if len(tags) > _MOST_PANELS:
        message = f"Drawing the first {_MOST_PANELS} of {len(tags)} tags. Choose others with tags=."
        warnings.warn(message, stacklevel=3)
        tags = tags[:_MOST_PANELS]
    by_place = dict(iter(frame.groupby(["run", "tag"], sort=False, observed=True)))
    about = trainings_and_splits([(str(run), tag) for run, tag in by_place])
    curves = [
        {"tag": tag, "label": run, "steps": points["step"], "values": points["value"]}
        | {"training": training, "split": split}
        for ((run, tag), points), (training, split) in zip(by_place.items(), about, strict=True)
        if tag in tags
    ]
    return _draw(curves, figure_options)


def draw_ranked(curves: Sequence[Curve], rows: list[str], **figure_options: Any) -> Any:
    """The first rows of a table of trainings: as many as there are colours."""
    drawn = {curve["training"] for curve in curves}
    rows = [row for row in rows if row in drawn]
    if not rows:
        raise TutorError("There is no measure to draw. Name one with compare_runs(log, by=...).")
    if len(rows) > len(COLOURS):
        message = f"Drawing the first {len(COLOURS)} of {len(rows)} rows. Select rows for others."
        warnings.warn(message, stacklevel=3)
    chosen = [curve for row in rows[: len(COLOURS)] for curve in curves if curve["training"] == row]
    return _draw(chosen, {"figsize": (7.5, 5.5), **figure_options})


def _draw(curves: list[Curve], figure_options: dict[str, Any]) -> Any:
    tags = list(dict.fromkeys(curve["tag"] for curve in curves))
    trainings = list(dict.fromkeys(curve["training"] for curve in curves))
    labels = list(dict.fromkeys(curve["label"] for curve in curves))
    width = min(4, math.ceil(math.sqrt(len(tags))))
    height = math.ceil(len(tags) / width)
    size = (3.2 * width + 1.5, 2.2 * height + 1)
    figure = plt.figure(**{"figsize": size, "layout": "constrained", **figure_options})
    keys = {}  # the legend's line for each label
    fonts, has_letters = _fonts_for("".join(map(str, tags + labels)))
    # A tag with $ in it is no formula.
    with plt.rc_context({"text.parse_math": False, "font.family": fonts}):
        for number, tag in enumerate(tags, 1):
            axes = figure.add_subplot(height, width, number, xlabel="step")
            axes.set_title(tag, fontsize=9)
            own = [curve for curve in curves if curve["tag"] == tag]
            own.sort(key=lambda curve: -len(curve["steps"]))  # so that the densest hides no other
            for order, curve in enumerate(own):
                look = line_look(trainings.index(curve["training"]), curve["split"])
                marks = turns(len(curve["steps"]), order, len(own))
                (line,) = axes.plot(curve["steps"], curve["values"], markevery=marks, **look)
                if curve["label"] not in keys or line.get_linestyle() == "-":
                    keys[curve["label"]] = line
        if labels != ["."]:  # the log's own folder is its only run, and has no name to show
            figure.legend(
                [keys[label] for label in labels],
                labels,
                loc="outside lower center",
                ncols=max(2, width),
                handlelength=3.5,
                frameon=False,
            )
    if "inline" in plt.get_backend():
        _show_once(figure, as_svg=not has_letters)
    return figure


def _show_once(figure: Any, as_svg: bool) -> None:
    """A notebook shows a cell's last value, and then each open figure. Once is enough."""
    from IPython.display import display_svg

    def show_svg() -> None:
        plt.close(figure)
        display_svg(_svg_with_text(figure), raw=True)

    def before_png(**_: Any) -> dict:
        plt.close(figure)
        return {}

    if as_svg:
        figure._ipython_display_ = show_svg
        figure.stale = False  # or IPython would first draw it unseen, and warn of the letters
    else:
        figure._repr_mimebundle_ = before_png


def _fonts_for(text: str) -> tuple[list[str], bool]:
    """Matplotlib's font, then the installed ones that `text` needs, and whether they suffice."""
    families = list(matplotlib.rcParams["font.family"])
    missing = _lacking(font_manager.findfont(font_manager.FontProperties()), set(text))
    # Matplotlib's own list is a cache, which lacks a font that was installed later.
    paths = font_manager.findSystemFonts() if missing else []
    for path in sorted(paths, key=lambda path: ("Regular" not in path, path)):
        if missing and (left := _lacking(path, missing)) != missing:
            font_manager.fontManager.addfont(path)
            families.append(font_manager.get_font(path).family_name)
            missing = left
    return families, not missing


def _lacking(font: str, letters: set[str]) -> set[str]:
    try:
        known = font_manager.get_font(font)
    except (OSError, RuntimeError):  # such as a font of coloured pictures
        return letters
    if not known.scalable or known.family_name.lstrip(".").startswith("Last"):  # Last Resort: boxes
        return letters
    return {c for c in letters if c.isprintable() and not known.get_char_index(ord(c))}


def _svg_with_text(figure: Any) -> str:
    """The figure with its words left as text, which a browser draws with fonts of its own."""
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings(action="ignore"):
        figure.savefig(svg, format="svg")
    return svg.getvalue()
