"""The framing of an event file: length, CRC of the length, payload, CRC of the payload."""

import struct
from collections.abc import Iterator
from typing import IO

from google_crc32c import value as crc32c

from tutor.errors import TutorError
from tutor.logs import limits
from tutor.logs.model import Damage

FRAME_BYTES = 16  # around each payload
_HEADER = struct.Struct("<QI")
# What gets taken for an event file: how it begins, and how to say so.
LOOKALIKES = {
    "lfs": (b"version http", "it is a Git LFS pointer, not the file itself"),
    "gzip": (b"\x1f\x8b", "it is compressed with gzip"),
    "zip": (b"PK\x03\x04", "it is a zip archive"),
    "attributes": (b"\x00\x05\x16\x07", "it holds macOS file attributes"),
    "page": (b"<", "it is a web page"),
    "text": (b"\n", "it is text, perhaps a web page"),
    "unknown": (b"", "it does not begin with an event record"),
}


class DamageError(Exception):
    def __init__(self, damage: Damage, looks_like: str | None = None) -> None:
        self.damage, self.looks_like = damage, looks_like


def masked_crc(data: bytes) -> int:
    crc = crc32c(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def read_records(stream: IO[bytes], size: int, name: str) -> Iterator[bytes]:
    """Yields each payload in the first `size` bytes, and raises DamageError at the first damage."""
    read = stream.read
    lengths: dict[bytes, int] = {}  # headers repeat, so each is checked once
    offset = 0
    while offset < size:
        header = read(12)
        length = lengths.get(header)
        if length is None:
            if len(lengths) > 10_000:
                lengths.clear()
            length = lengths[header] = _checked_length(header, offset, size, name)
        end = offset + length + FRAME_BYTES
        if end > size:
            raise _truncated(offset)
        payload = [read(length)]  # handed over by pop(), so that a large one is freed early
        footer = read(4)
        if masked_crc(payload[0]) != int.from_bytes(footer, "little") or len(footer) < 4:
            if len(footer) < 4:
                raise _truncated(offset)
            raise DamageError(Damage("corrupt", offset, "a record fails its checksum"))
        yield payload.pop()
        offset = end


def _checked_length(header: bytes, offset: int, size: int, name: str) -> int:
    if len(header) == 12:
        length, crc = _HEADER.unpack(header)
        if crc == masked_crc(header[:8]):
            if length <= limits.RECORD_BYTES:
                return length
            excess = f"{length:,} bytes, past the limit of {limits.RECORD_BYTES >> 20} MiB"
            if offset + length > size:
                raise DamageError(Damage("corrupt", offset, f"a record claims {excess}"))
            raise TutorError(
                f"{name}: the record at byte {offset} has {excess}. "
                "Log smaller values, and keep data sets out of the graph."
            )
    if offset == 0 and _is_foreign(header):
        kind = next(kind for kind, (start, _) in LOOKALIKES.items() if header.startswith(start))
        raise DamageError(Damage("not-event-file", 0, LOOKALIKES[kind][1]), kind)
    if len(header) < 12:
        raise _truncated(offset)
    raise DamageError(Damage("corrupt", offset, "a record's length fails its checksum"))


def _is_foreign(header: bytes) -> bool:
    """A real first record is short: its length has zeros, unless damage hit just those bytes."""
    mended_crc = masked_crc(header[:2] + bytes(6)).to_bytes(4, "little")
    return any(header[2:8]) and header[8:] != mended_crc


def _truncated(offset: int) -> DamageError:
    return DamageError(Damage("truncated", offset, "the file ends in the middle of a record"))
