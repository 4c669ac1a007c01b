"""Where points wait: packed in memory, and for a large log in a temporary file."""

import contextlib
import pickle
import struct
import weakref
from array import array
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import IO, NamedTuple

from tutor.errors import TutorError
from tutor.logs.values import SIMPLE_VALUE, decode_scalars


class Piece(NamedTuple):
    """Consecutive points of a series. Values lie end to end, so a point needs no object."""

    steps: "array[int]"
    wall_times: "array[float]"
    positions: "array[int]"
    ends: "array[int]"  # value i is data[ends[i] : ends[i + 1]]
    data: bytearray  # or bytes once it was saved, so that a lone large value is never copied

    @classmethod
    def empty(cls) -> "Piece":
        return cls(array("q"), array("d"), array("q"), array("q", [0]), bytearray())

    def blobs(self) -> list[bytes]:
        data = bytes(self.data)
        return [data[start:end] for start, end in pairwise(self.ends)]

    def scalars(self) -> Sequence[float]:
        count = len(self.steps)
        if len(self.data) != 5 * count or self.data[::5] != SIMPLE_VALUE * count:
            return decode_scalars(self.blobs())
        floats = bytearray(self.data)
        del floats[::5]
        return struct.unpack(f"<{count}f", floats)


def _discard(file: IO[bytes]) -> None:
    with contextlib.suppress(OSError):  # on a full disk, close() fails to flush once more
        file.close()


class Store:
    """The temporary file that one log's series overflow into."""

    @cached_property
    def file(self) -> IO[bytes]:
        import tempfile

        file = tempfile.TemporaryFile(prefix="tutor-")  # noqa: SIM115
        weakref.finalize(self, _discard, file)
        return file

    def save(self, piece: Piece) -> int:
        try:
            offset = self.file.seek(0, 2)
            pickle.dump((*piece[:-1], bytes(piece.data)), self.file, protocol=5)
            self.file.flush()
        except OSError as error:
            raise TutorError(
                f"A log this large needs temporary disk space ({error.strerror}). Free about as "
                "much as the log takes, or set TMPDIR to a folder that has it."
            ) from None
        return offset

    def load(self, offset: int) -> Piece:
        self.file.seek(offset)
        return Piece(*pickle.load(self.file))  # only what save() wrote, to a file with no name
