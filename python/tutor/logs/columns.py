"""Decode thousands of scalar events in a few calls, as columns.

Making a Python object of each event costs far more than decoding it. Protobuf merges a message
that occurs many times into one, and appends to its repeated fields. So under a schema that calls
the fields of an event repeated, the library returns all the steps, all the tags and so on.
"""

import math
import struct
from array import array
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, repeat
from typing import Any, NamedTuple

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessages

from tutor.logs.values import FLOAT32

# The numbers are those of TensorFlow's Event, Summary and TensorProto. A field whose type is one
# of these messages is merged, and any other is repeated. fixed32 keeps a float's very bits.
_SCHEMA = {
    "List": {"items": (1, "bytes")},
    "Outline": {"event": (1, "OutlineEvent")},
    "OutlineEvent": {"summary": (5, "bytes")},
    "Events": {"event": (1, "Event")},
    "Event": {"wall_time": (1, "double"), "step": (2, "int64"), "summary": (5, "Summary")},
    "Summary": {"value": (1, "Value")},
    "Value": {"tag": (1, "string"), "simple_value": (2, "fixed32"), "tensor": (8, "Tensor")},
    "Tensor": {
        "dtype": (1, "int32"),
        "shape": (2, "Shape"),
        "content": (4, "bytes"),
        "float_val": (5, "float"),
    },
    "Shape": {"dim": (2, "bytes")},
}


class ScalarColumns(NamedTuple):
    """Each has an item for each value, in the order of the file."""

    tags: list[str]
    steps: list[int]
    wall_times: list[float]
    positions: Sequence[int]
    floats: bytes  # four bytes for each

    def by_tag(self) -> Iterator[tuple[str, tuple]]:
        """Each tag, and its part of the other columns."""
        columns = self.steps, self.wall_times, self.positions
        words = array("I", self.floats)
        tags = list(dict.fromkeys(self.tags))
        period = len(tags)
        if self.tags[period:] == self.tags[:-period]:  # a loop that writes the tags in turn
            for first, tag in enumerate(tags):
                yield tag, (*(c[first::period] for c in columns), words[first::period].tobytes())
            return
        places: dict[str, list[int]] = {tag: [] for tag in tags}
        for index, tag in enumerate(self.tags):
            places[tag].append(index)
        for tag, indices in places.items():
            *parts, floats = ([column[i] for i in indices] for column in (*columns, words))
            yield tag, (*parts, array("I", floats).tobytes())


def scalar_columns(payloads: list[bytes], first_position: int) -> ScalarColumns | None:
    """None unless every event has a time, a step, and float32 values that are all stored alike.

    A field that is absent leaves no gap in its column, so only full columns line up.
    """
    types = _types()
    data = types["List"](items=payloads).SerializeToString()
    try:
        events = types["Events"].FromString(data).event
        values = events.summary.value
        floats = _floats(values)
        if not floats or not len(events.step) == len(events.wall_time) == len(payloads):
            return None
        tags, summaries = values.tag[:], types["Outline"].FromString(data).event.summary[:]
    except (DecodeError, UnicodeDecodeError):
        return None
    if len(summaries) != len(payloads) or not all(summaries):
        return None
    if len(tags) != len(types["List"].FromString(b"".join(summaries)).items):
        return None
    positions = range(first_position, first_position + len(payloads))
    columns: list[Any] = [events.step[:], events.wall_time[:], positions]
    if len(tags) > len(payloads):  # as TensorFlow 1 writes them: many values in one event
        counts = [len(types["List"].FromString(summary).items) for summary in summaries]
        columns = [list(chain.from_iterable(map(repeat, column, counts))) for column in columns]
    steps, wall_times, positions = columns
    if len(steps) != len(tags):
        return None
    return ScalarColumns(tags, steps, wall_times, positions, floats)


def _floats(values: Any) -> bytes | None:
    count, tensors = len(values.tag), values.tensor
    if len(values.simple_value) == count:
        return struct.pack(f"<{count}I", *values.simple_value[:])
    if tensors.shape.dim or tensors.dtype[:] != [FLOAT32] * count:
        return None
    if contents := tensors.content[:]:
        is_full = len(contents) == count and set(map(len, contents)) == {4}
        return b"".join(contents) if is_full else None
    numbers: Sequence[float] = tensors.float_val[:]
    is_exact = len(numbers) == count and not math.isnan(sum(numbers))  # Python may alter a NaN
    return struct.pack(f"<{count}f", *numbers) if is_exact else None


@cache
def _types() -> dict[str, Any]:
    file = FileDescriptorProto(name="columns.proto")
    for message_name, fields in _SCHEMA.items():
        message = file.message_type.add(name=message_name)
        for name, (number, kind) in fields.items():
            field = message.field.add(name=name, number=number)
            if kind in _SCHEMA:
                field.label, field.type = field.LABEL_OPTIONAL, field.TYPE_MESSAGE
                field.type_name = f".{kind}"
            else:
                field.label = field.LABEL_REPEATED
                field.type = getattr(FieldDescriptorProto, f"TYPE_{kind.upper()}")
    return GetMessages([file])
