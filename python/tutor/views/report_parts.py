"""The sections of a report that show a log's data. Each is capped, and says what it left out."""

import base64
import io
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import PIL.Image

from tutor.checks.diagnose.loaders import PythonLoader
from tutor.logs import Run, Series
from tutor.logs.media import pixels
from tutor.logs.values import decode
from tutor.views import plots

MOST_PANELS = {"scalar": 48, "histogram": 48, "image": 40, "text": 20}
MOST_LINES = 12  # in one plot
MOST_BYTES = {"scalar": 2_500_000, "histogram": 1_500_000, "image": 1_500_000, "text": 50_000}
MOST_SETTINGS = 60  # rows, and columns
THUMBNAIL = 400  # pixels
_HEADLINE = re.compile("loss|entropy|acc", re.IGNORECASE)


class Track(NamedTuple):
    """One tag of one run."""

    label: str  # of the run
    style: int
    series: Series
    loader: PythonLoader


class Section(NamedTuple):
    panels: list[dict[str, Any]]
    left_out: int


def sections(runs: dict[str, Run]) -> dict[str, Section]:
    """By kind. `runs` holds the runs of all logs, by label."""
    tracks: dict[str, dict[str, list[Track]]] = {kind: {} for kind in MOST_PANELS}
    drawn = (item for item in runs.items() if item[1].series)
    for style, (label, run) in enumerate(drawn):
        loader = PythonLoader(run)
        for tag, series in run.series.items():
            if series.kind in tracks:
                track = Track(label, style, series, loader)
                tracks[series.kind].setdefault(tag, []).append(track)

    def singly(kind: str) -> list[Track]:
        return [track for tag in sorted(tracks[kind]) for track in tracks[kind][tag]]

    tags = sorted(tracks["scalar"], key=lambda tag: (not _HEADLINE.search(tag), tag))
    return {
        "scalar": _capped("scalar", [tracks["scalar"][tag] for tag in tags], _curves),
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


def _points(track: Track) -> Sequence[int]:
    """The indices of all points but those that a restart replaced."""
    kept = track.loader.kept(track.series) if track.loader.restarts else None
    return kept or range(len(track.series))


def _line(track: Track) -> plots.Line:
    points, steps, values = _points(track), track.series.steps, track.series.scalars()
    return plots.Line(track.style, [steps[i] for i in points], [values[i] for i in points])


def _curves(tracks: list[Track]) -> dict[str, Any]:
    shown = tracks[:MOST_LINES]
    lines = [_line(track) for track in shown]
    headline = bool(_HEADLINE.search(tracks[0].series.tag))
    return {
        "tag": tracks[0].series.tag,
        "headline": headline,
        "plot": plots.curve_plot(lines, wide=headline),
        "legend": [
            {"label": track.label, "style": track.style, "last": f"{line.values[-1]:.4g}"}
            for track, line in zip(shown, lines, strict=True)
        ],
        "left_out": len(tracks) - len(shown),
    }


def _distribution(track: Track) -> dict[str, Any]:
    series, points = track.series, _points(track)
    chosen = {points[round(place)] for place in np.linspace(0, len(points) - 1, 50)}
    blobs = (blob for chunk in series.chunks() for blob in chunk.blobs)
    histograms = [decode("histogram", blob) for i, blob in enumerate(blobs) if i in chosen]
    plot = plots.distribution_plot([series.steps[i] for i in sorted(chosen)], histograms)
    return {"tag": series.tag, "label": track.label, "plot": plot}


def _images(track: Track) -> dict[str, Any]:
    images = track.series.value(-1) or []
    pictures = list(_thumbnails([image.encoded for image in images[:10]]))
    return _last(track) | {"pictures": pictures, "left_out": len(images) - len(pictures)}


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


def _text(track: Track) -> dict[str, Any]:
    text = "\n".join(track.series.value(-1) or [])
    return _last(track) | {"lines": (text[:2000] + "…" * (len(text) > 2000)).splitlines()}


def _last(track: Track) -> dict[str, Any]:
    return {"tag": track.series.tag, "label": track.label, "step": track.series.steps[-1]}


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
