"""Decode a stored value, in any of the encodings that TensorFlow 1, 2 and other writers use."""

import math
import struct
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError
from tensorboard.compat.proto.summary_pb2 import Summary

FLOAT32, STRING = 1, 7  # in TensorFlow's numbering of types
SIMPLE_VALUE = b"\x15"  # these and four more bytes are a Summary.Value that holds a float32


class Histogram(NamedTuple):
    left: list[float]  # each bucket's edges
    right: list[float]
    counts: list[float]


class Image(NamedTuple):
    width: int
    height: int
    encoded: bytes  # normally a PNG; it comes from the log, so trust nothing in it


class Audio(NamedTuple):
    encoded: bytes  # normally a WAV
    label: str


def decode(kind: str, blob: bytes) -> Any:
    """By kind: a float, a Histogram, a list of Image, of Audio or of str, a dict, or an array.

    A value that is not what its kind promises gives None.
    """
    try:
        return _DECODERS.get(kind, _other)(Summary.Value.FromString(blob))
    except (ValueError, DecodeError):
        return None


def decode_scalars(blobs: list[bytes]) -> list[float]:
    joined = b"".join(blobs)
    if len(joined) == 5 * len(blobs) and joined[::5] == SIMPLE_VALUE * len(blobs):
        return [number for (number,) in struct.iter_unpack("<xf", joined)]
    numbers = (decode("scalar", blob) for blob in blobs)
    return [math.nan if number is None else number for number in numbers]


def _scalar(value: Any) -> float:
    if value.HasField("simple_value"):
        return value.simple_value
    return float(_numbers(value).item())


def _histogram(value: Any) -> Histogram:
    if not value.HasField("histo"):
        return Histogram(*_numbers(value).reshape(-1, 3).T.tolist())
    # TensorFlow 1 stores right edges only, and empty outer buckets that reach to infinity.
    histo = value.histo
    edges, counts = histo.bucket_limit[:], histo.bucket[:]
    if len(edges) != len(counts):
        raise ValueError("unequal numbers of edges and counts")
    filled = [index for index, count in enumerate(counts) if count > 0]
    if not filled:
        return Histogram([], [], [])
    inner = edges[filled[0] : filled[-1]]
    return Histogram([histo.min, *inner], [*inner, histo.max], counts[filled[0] : filled[-1] + 1])


def _images(value: Any) -> list[Image]:
    if value.HasField("image"):
        return [Image(value.image.width, value.image.height, value.image.encoded_image_string)]
    width, height, *images = _strings(value)
    return [Image(int(width), int(height), encoded) for encoded in images]


def _audio(value: Any) -> list[Audio]:
    if value.HasField("audio"):
        return [Audio(value.audio.encoded_audio_string, "")]
    strings = _strings(value)
    pairs = zip(strings[::2], strings[1::2], strict=True)
    return [Audio(clip, label.decode(errors="replace")) for clip, label in pairs]


def _text(value: Any) -> list[str]:
    return [text.decode(errors="replace") for text in _strings(value)]


def _hparams(value: Any) -> dict[str, Any]:
    """A session's values, its final status, or the names that an experiment declares."""
    from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

    data = HParamsPluginData.FromString(value.metadata.plugin_data.content)
    if data.HasField("experiment"):
        return {
            "hparams": sorted(info.name for info in data.experiment.hparam_infos),
            "metrics": sorted(info.name.tag for info in data.experiment.metric_infos),
        }
    if data.HasField("session_end_info"):
        return {"status": data.session_end_info.status}
    return {name: _plain(item) for name, item in sorted(data.session_start_info.hparams.items())}


def _plain(item: Any) -> Any:
    field = item.WhichOneof("kind")
    if field in ("number_value", "string_value", "bool_value"):
        return getattr(item, field)
    return None if field in (None, "null_value") else str(item).strip()


def _other(value: Any) -> Any:
    from tutor.logs.tensors import to_array

    return to_array(value.tensor)


def _strings(value: Any) -> list[bytes]:
    if value.tensor.dtype != STRING:
        raise ValueError("not strings")
    return value.tensor.string_val[:]


def _numbers(value: Any) -> Any:
    array = _other(value)
    if array.dtype.kind not in "biuf":
        raise ValueError("not real numbers")
    return array


_DECODERS = {
    "scalar": _scalar,
    "histogram": _histogram,
    "image": _images,
    "audio": _audio,
    "text": _text,
    "hparams": _hparams,
}
