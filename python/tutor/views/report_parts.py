"""The sections of a report that show a log's data. Each is capped, and says what it left out."""

import base64
import io
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import PIL.Image

from tutor.checks.diagnose.loaders import kept_by_rust
from tutor.checks.diagnose.trainings import split_of
from tutor.logs import Run, Series
from tutor.logs.media import pixels
from tutor.logs.restarts import standing
from tutor.logs.values import decode
from tutor.views import plots

MOST_PANELS = {"scalar": 48, "histogram": 48, "image": 40, "text": 20}
MOST_LINES = 12  # in one plot
MOST_BYTES = {"scalar": 2_500_000, "histogram": 1_500_000, "image": 1_500_000, "text": 50_000}
MOST_SETTINGS = 60  # rows, and columns
THUMBNAIL = 400  # pixels
_HEADLINE = re.compile("loss|entropy|acc", re.IGNORECASE)


class Trail(NamedTuple):
    """One tag of one run."""

    label: str  # of the run
    training: str  # its folder
    style: int  # of its training
    run: Run
    series: Series

    @property
    def split(self) -> str:
        return split_of(self.run.name, self.series.tag, self.training)

    def standing(self) -> Series:
        """Without the points that a restart replaced, unless that is all of them."""
        return standing(self.run, self.series) or self.series


class Section(NamedTuple):
    panels: list[dict[str, Any]]
    left_out: int


def trails(trainings: list[tuple[str, dict[str, Run]]]) -> list[Trail]:
    """`trainings` holds the folder of each training of all logs, and its runs by label."""
    drawn = (each for each in trainings if any(run.series for run in each[1].values()))
    return [
        Trail(label, folder, style, run, series)
        for style, (folder, runs) in enumerate(drawn)
        for label, run in runs.items()
        for series in run.series.values()
    ]


def evidence(trails: list[Trail], step: int | None) -> list[dict[str, Any]]:
    """The two panels that go beside a finding, with a line at its step."""
    groups: dict[str | int, list[Trail]] = {}
    for number, trail in enumerate(trails):
        key = trail.series.tag if trail.series.kind == "scalar" else number
        groups.setdefault(key, []).append(trail)
    panels = []
    for group in list(groups.values())[:2]:
        match group[0].series.kind:
            case "scalar":
                panels.append(_curves(group, step, wide=False))
            case "histogram":
                panels.append(_distribution(group[0], step, wide=True))
            case "image":
                panels.append(_images(group[0], step))
    return panels


def sections(all_trails: list[Trail]) -> dict[str, Section]:
    """By kind."""
    trails: dict[str, dict[str, list[Trail]]] = {kind: {} for kind in MOST_PANELS}
    for trail in all_trails:
        if trail.series.kind in trails:
            trails[trail.series.kind].setdefault(trail.series.tag, []).append(trail)

    def singly(kind: str) -> list[Trail]:
        return [trail for tag in sorted(trails[kind]) for trail in trails[kind][tag]]

    tags = sorted(trails["scalar"], key=lambda tag: (not _HEADLINE.search(tag), tag))
    return {
        "scalar": _capped("scalar", [trails["scalar"][tag] for tag in tags], _curves),
        "histogram": _capped("histogram", singly("histogram"), _distribution),
        "image": _capped("image", singly("image"), _images),
        "text": _capped("text", singly("text"), _text),
    }


def _capped(kind: str, items: list[Any], make: Callable[[Any], dict[str, Any]]) -> Section:
    panels, size = [], 0
    for item in items[: MOST_PANELS[kind]]:
        panels.append(make(item))
        size += len(str(panels[-1]))
        if size > MOST_BYTES[kind]:
            break
    return Section(panels, len(items) - len(panels))


def _curves(trails: list[Trail], mark: int | None = None, wide: bool = True) -> dict[str, Any]:
    kept = [(trail, trail.standing()) for trail in trails[:MOST_LINES]]
    lines = [plots.Line(t.style, series.steps, series.scalars(), t.split) for t, series in kept]
    headline = bool(_HEADLINE.search(trails[0].series.tag))
    return _about(trails[0]) | {
        "headline": headline,
        "plot": plots.curve_plot(lines, wide=headline and wide, mark=mark),
        "legend": [
            {
                "label": trail.label,
                "look": (line.style, line.split),
                "last": f"{line.values[-1]:.4g}",
            }
            for trail, line in zip(trails, lines, strict=False)
        ],
        "left_out": len(trails) - len(lines),
    }


def _distribution(trail: Trail, mark: int | None = None, wide: bool = False) -> dict[str, Any]:
    series = trail.standing()
    points = kept_by_rust(series)  # where steps go back, bands would fold over each other
    chosen = {points[round(place)] for place in np.linspace(0, len(points) - 1, 50)}
    blobs = (blob for chunk in series.chunks() for blob in chunk.blobs)
    histograms = [decode("histogram", blob) for i, blob in enumerate(blobs) if i in chosen]
    steps = [series.steps[i] for i in sorted(chosen)]
    return _about(trail) | {"plot": plots.distribution_plot(steps, histograms, wide, mark)}


def _images(trail: Trail, step: int | None = None) -> dict[str, Any]:
    """Those of that step, or else the last."""
    steps = trail.series.steps
    index = steps.index(step) if step is not None and step in steps else -1
    images = trail.series.value(index) or []
    pictures = list(_thumbnails([image.encoded for image in images[:10]]))
    return _about(trail, index) | {"pictures": pictures, "left_out": len(images) - len(pictures)}


def _thumbnails(images: list[bytes]) -> Iterator[dict[str, Any]]:
    """Encoded afresh, so that nothing but pixels gets from a log into the page."""
    for array in (array for array in map(pixels, images) if array is not None):
        if array.dtype != np.uint8:  # one or sixteen bits a pixel
            array = (array * (255 / max(1, array.max()))).astype(np.uint8)
        picture, png = PIL.Image.fromarray(array), io.BytesIO()
        side = THUMBNAIL if len(images) < 4 else THUMBNAIL // 2
        picture.thumbnail((side, side))
        picture.save(png, "PNG")
        uri = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
        zoom = max(1, 60 // max(picture.size))
        yield {"uri": uri, "width": picture.width * zoom, "zoomed": zoom > 1}


def _text(trail: Trail) -> dict[str, Any]:
    text = "\n".join(trail.series.value(-1) or [])
    return _about(trail) | {"lines": (text[:2000] + "…" * (len(text) > 2000)).splitlines()}


def _about(trail: Trail, index: int = -1) -> dict[str, Any]:
    series = trail.series
    return {
        "kind": series.kind,
        "tag": series.tag,
        "label": trail.label,
        "step": series.steps[index],
    }


def settings_table(settings: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """A column for each manifest or run, and a row for each of their settings."""
    columns = {name: dict(_flat(values)) for name, values in settings.items()}
    names = list({row: None for column in columns.values() for row in column})
    shown = list(columns)[:MOST_SETTINGS]
    rows = {row: {c: columns[c].get(row, "") for c in shown} for row in names[:MOST_SETTINGS]}
    left_out = len(columns) - len(shown) + len(names) - len(rows)
    return {"columns": shown, "rows": rows, "left_out": left_out}


def _flat(values: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in values.items():
        if isinstance(value, dict):
            yield from ((f"{name}: {key}", str(item)[:200]) for key, item in value.items())
        else:
            yield name, str(value)[:200]
