"""The shapes of the variables in a checkpoint, from its .index file and without TensorFlow.

That file is an uncompressed LevelDB table: blocks of sorted keys and values, a block that says
where those lie, and a footer that says where that one lies.
"""

import io
from collections.abc import Iterator

from google.protobuf.message import DecodeError
from tensorboard.compat.proto.resource_handle_pb2 import ResourceHandleProto

_MAGIC = bytes.fromhex("57fb808b247547db")
_FOOTER_BYTES = 48


def variable_shapes(index: bytes) -> dict[str, list[int]] | None:
    """None for a file that is no such index."""
    if not index.endswith(_MAGIC):
        return None
    footer = io.BytesIO(index[-_FOOTER_BYTES:])
    shapes = {}
    try:
        _varint(footer), _varint(footer)  # the place of a block that TensorFlow leaves empty
        end = 0
        for _, place in _block(index, _varint(footer), _varint(footer)):
            offset, size = _varint(handle := io.BytesIO(place)), _varint(handle)
            if offset < end:
                return None
            end = offset + size
            for key, entry in _block(index, offset, size):
                if key:  # the entry without a name is a header
                    # An entry begins with the same two fields as this message.
                    shape = ResourceHandleProto.DtypeAndShape.FromString(entry).shape
                    shapes[key.decode()] = [dim.size for dim in shape.dim]
    except (ValueError, DecodeError):
        return None
    return shapes


def _block(index: bytes, offset: int, size: int) -> Iterator[tuple[bytes, bytes]]:
    block = index[offset : offset + size]
    end = len(block) - 4 * (int.from_bytes(block[-4:], "little") + 1)  # a list of offsets follows
    stream, key = io.BytesIO(block), b""
    while stream.tell() < end:
        shared, own, value_size = _varint(stream), _varint(stream), _varint(stream)
        key = key[: min(shared, 4096)] + stream.read(own)
        yield key, stream.read(value_size)


def _varint(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 35, 7):
        (byte,) = stream.read(1)
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("a number is too long")
