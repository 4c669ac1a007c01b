"""One tag's points. A large log's points wait in a temporary file, so memory stays flat."""

import contextlib
import pickle
import weakref
from array import array
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import compress
from typing import IO, Any, NamedTuple

from tutor.errors import TutorError
from tutor.logs.values import decode, decode_scalars


class Chunk(NamedTuple):
    """Consecutive points of a series, as columns."""

    steps: "array[int]"
    wall_times: "array[float]"
    positions: "array[int]"
    blobs: list[bytes]  # each a serialised Summary.Value, without its tag and metadata


def _empty_chunk() -> Chunk:
    return Chunk(array("q"), array("d"), array("q"), [])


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

    def save(self, chunk: Chunk) -> int:
        try:
            offset = self.file.seek(0, 2)
            pickle.dump(chunk, self.file, protocol=5)
            self.file.flush()
        except OSError as error:
            raise TutorError(
                f"A log this large needs temporary disk space ({error.strerror}). Free about as "
                "much as the log takes, or set TMPDIR to a folder that has it."
            ) from None
        return offset

    def load(self, offset: int) -> Chunk:
        self.file.seek(offset)
        return pickle.load(self.file)  # only ever what save() wrote, to a file with no name


class Series:
    """Every point of one tag in one run, as stored: nothing is sampled, sorted or purged.

    `kind` is scalar, histogram, image, audio, text, hparams or other. As in TensorBoard, the
    tag's first value decides it, and `plugin`, `content`, `dtype` and `rank` too.
    """

    def __init__(self, store: Store, tag: str, kind: str, plugin: str) -> None:
        self.tag = tag
        self.kind = kind
        self.plugin = plugin  # "" for a tensor that came without metadata
        self.content = b""  # the plugin's own metadata
        self.dtype = 0  # TensorFlow's number for it, 1 being float32; 0 if it was no tensor
        self.rank = 0
        self.tail = _empty_chunk()
        self.spilled: list[int] = []
        self.spilled_points = 0
        self._store = store

    def __len__(self) -> int:
        return self.spilled_points + len(self.tail.steps)

    def __repr__(self) -> str:
        return f"<Series {self.tag!r}: {len(self)} {self.kind} points>"

    def spill(self) -> None:
        """Moves the points that are in memory to the temporary file."""
        if self.tail.steps:
            self.spilled.append(self._store.save(self.tail))
            self.spilled_points += len(self.tail.steps)
            self.tail = _empty_chunk()

    def chunks(self) -> Iterator[Chunk]:
        """The points a piece at a time: the way to walk a series that may not fit in memory."""
        for offset in self.spilled:
            yield self._store.load(offset)
        if self.tail.steps:
            yield self.tail

    @cached_property
    def steps(self) -> "array[int]":
        return self._column("steps")

    @cached_property
    def wall_times(self) -> "array[float]":
        return self._column("wall_times")

    @cached_property
    def positions(self) -> "array[int]":
        return self._column("positions")

    def scalars(self) -> list[float]:
        """All values of a scalar series. One that is not a single number reads as NaN."""
        return [number for chunk in self.chunks() for number in decode_scalars(chunk.blobs)]

    def values(self) -> Iterator[Any]:
        """Each value in turn, decoded as `tutor.logs.values.decode` describes."""
        return (decode(self.kind, blob) for chunk in self.chunks() for blob in chunk.blobs)

    def value(self, index: int) -> Any:
        return decode(self.kind, self.blob(index))

    def blob(self, index: int) -> bytes:
        index = range(len(self))[index]
        if index >= self.spilled_points:
            return self.tail.blobs[index - self.spilled_points]
        for chunk in self.chunks():
            if index < len(chunk.blobs):
                break
            index -= len(chunk.blobs)
        return chunk.blobs[index]

    def where(self, keep: Callable[[int, int], bool]) -> "Series":
        """A series of the points for which `keep(step, position)` is true."""
        kept = Series(self._store, self.tag, self.kind, self.plugin)
        kept.content, kept.dtype, kept.rank = self.content, self.dtype, self.rank
        for chunk in self.chunks():
            kept.spill()  # one chunk at a time is in memory
            flags = list(map(keep, chunk.steps, chunk.positions))
            for column, source in zip(kept.tail, chunk, strict=True):
                column.extend(compress(source, flags))  # type: ignore[attr-defined, arg-type]
        return kept

    def _column(self, name: str) -> array:
        column = array(getattr(self.tail, name).typecode)
        for chunk in self.chunks():
            column.extend(getattr(chunk, name))
        return column
