"""Open the histograms, images, audio and text in a log, which may hold anything."""

import io
import math
import statistics
import wave
from typing import Any

from tutor.classroom.rubric.check import UnusableError
from tutor.logs import Series


def decoded(series: Series, index: int = -1) -> Any:
    value = series.value(index)
    if not value or value == ([], [], []):
        raise UnusableError(f"{series.tag} is empty or unreadable at step {series.steps[index]}")
    return value


def moments_of(series: Series, index: int) -> tuple[float, float]:
    left, right, counts = decoded(series, index)
    centres = [(a + b) / 2 for a, b in zip(left, right, strict=True)]
    try:
        mean = statistics.fmean(centres, counts)
        return mean, math.sqrt(statistics.fmean([(c - mean) ** 2 for c in centres], counts))
    except (ValueError, OverflowError):
        return math.nan, math.nan


def different_images(series: Series) -> int:
    return len({image.encoded for images in series.values() for image in images or []})


def picture_of(series: Series) -> Any:
    from tutor.logs import media  # it loads NumPy

    if (picture := media.picture(decoded(series)[0].encoded)) is None:
        raise UnusableError(f"the image in {series.tag} is unreadable or too large")
    return picture


def brightness_of(series: Series) -> float:
    counts = picture_of(series).convert("L").histogram()
    return statistics.fmean(range(256), counts) / 255


def pixel(series: Series, row: int, column: int) -> float | None:
    picture = picture_of(series).convert("L")
    inside = 0 <= row < picture.height and 0 <= column < picture.width
    return picture.getpixel((column, row)) / 255 if inside else None


def sound_of(series: Series) -> Any:
    try:
        with wave.open(io.BytesIO(decoded(series)[0].encoded)) as sound:
            return sound.getparams()
    except (wave.Error, EOFError, RuntimeError):
        raise UnusableError(f"the audio in {series.tag} is not a readable WAV") from None


def seconds_of(series: Series) -> float:
    sound = sound_of(series)
    return sound.nframes / sound.framerate if sound.framerate else math.nan


def texts_of(series: Series) -> list[str]:
    return ["\n".join(value or []) for value in series.values()]
