"""The numbers inside a logged picture or sound."""

import io
import warnings
import wave

import numpy as np
import PIL.Image

from tutor.logs import limits


def picture(encoded: bytes) -> PIL.Image.Image | None:
    """None for what is no picture, is broken or is too large."""
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = PIL.Image.open(io.BytesIO(encoded), formats=("PNG", "JPEG", "GIF"))
            if opened.width * opened.height > limits.PIXELS:
                return None
            opened.load()
            return opened
    except Exception:  # Pillow has no one class for the ways in which a picture can be broken
        return None


def pixels(encoded: bytes) -> np.ndarray | None:
    """Rows x columns (x channels), or None where `picture` gives None."""
    if (opened := picture(encoded)) is None:
        return None
    return np.asarray(opened.convert("RGBA") if opened.mode == "P" else opened)


def samples(encoded: bytes) -> tuple[int, np.ndarray] | None:
    """The rate and the frames x channels, in -1..1, of a 16-bit WAV. None for any other."""
    try:
        with wave.open(io.BytesIO(encoded)) as sound:
            if sound.getsampwidth() != 2:
                return None
            numbers = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
            return sound.getframerate(), numbers.reshape(-1, sound.getnchannels()) / 32768
    except (wave.Error, EOFError, ValueError, RuntimeError):
        return None
