"""The framing of an event file: length, CRC of the length, payload, CRC of the payload."""

import struct
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from google_crc32c import value as crc32c

from tutor.errors import TutorError
from tutor.logs import limits
from tutor.logs.model import Damage

FRAME_BYTES = 16  # around each payload
BLOCK_BYTES = 1 << 19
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
    """TensorFlow stores a CRC rotated right by 15 bits, plus a constant."""
    return _masked(crc32c(data), ones=1)


def _masked(crcs: int, ones: int) -> int:
    """Masks many CRCs at once. Each lies in its own 64 bits of `crcs`, where `ones` has a 1."""
    low_bits = 0xFFFFFFFF * ones
    return (((crcs >> 15 | crcs << 17) & low_bits) + 0xA282EAD8 * ones) & low_bits


def _all_pass(payloads: list[bytes], footers: list[bytes]) -> bool:
    crcs = struct.pack(f"<{len(payloads)}Q", *map(crc32c, payloads))
    ones = (1).to_bytes(8, "little") * len(payloads)
    stated = bytes(4).join(footers)
    number = partial(int.from_bytes, byteorder="little")
    return _masked(number(crcs), number(ones)) == number(stated)


def read_records(stream: IO[bytes], size: int, name: str) -> Iterator[bytes]:
    """Yields each payload in the first `size` bytes, and raises DamageError at the first damage."""
    return chain.from_iterable(read_batches(stream, size, name))


def read_batches(stream: IO[bytes], size: int, name: str) -> Iterator[list[bytes]]:
    """Like `read_records`, but yields the payloads of a block of the file at a time."""
    offset, block = 0, b""
    while offset < size:
        block += stream.read(min(BLOCK_BYTES, size - offset - len(block)))
        payloads, footers, used = _whole_records(block)
        if not payloads:  # the next record is damaged, cut short or larger than a block
            used = _checked_length(block[:12], offset, size, name) + FRAME_BYTES
            if offset + used <= size:
                block += stream.read(used - len(block))
            if len(block) < used:
                raise _truncated(offset)
            payloads, footers = [block[12:-4]], [block[-4:]]
        block = block[used:]
        if not _all_pass(payloads, footers):
            pairs = enumerate(zip(payloads, footers, strict=True))
            good = next(i for i, (payload, footer) in pairs if not _all_pass([payload], [footer]))
            offset += sum(map(len, payloads[:good])) + good * FRAME_BYTES
            yield payloads[:good]
            raise DamageError(Damage("corrupt", offset, "a record fails its checksum"))
        yield payloads
        offset += used


def _whole_records(block: bytes) -> tuple[list[bytes], list[bytes], int]:
    """The payloads up to the first bad header, their CRCs, and the bytes that they take up."""
    lengths: dict[bytes, int] = {}  # headers repeat, so each is checked once
    payloads, footers = [], []
    start, last = 0, len(block) - 4
    while start < last:
        body = start + 12
        try:
            end = body + lengths[block[start:body]]
        except KeyError:
            header = block[start:body]
            if header[8:] != struct.pack("<I", masked_crc(header[:8])):
                break
            lengths[header] = _HEADER.unpack(header)[0]
            continue
        if end > last:
            break
        start = end + 4
        payloads.append(block[body:end])
        footers.append(block[end:start])
    return payloads, footers, start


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
