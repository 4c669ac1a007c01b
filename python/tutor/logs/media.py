"""The numbers inside a logged picture or sound."""

import io
import warnings
import wave

import numpy as np
import PIL.Image

from tutor.logs import limits


def pixels(encoded: bytes) -> np.ndarray | None:
    """Rows x columns (x channels), or None for what is no picture or is too large."""
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = PIL.Image.open(io.BytesIO(encoded), formats=("PNG", "JPEG", "GIF"))
            if picture.width * picture.height > limits.PIXELS:
                return None
            return np.asarray(picture.convert("RGBA") if picture.mode == "P" else picture)
    except Exception:  # Pillow has no one class for the ways in which a picture can be broken
        return None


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
