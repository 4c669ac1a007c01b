"""The points of a tag that count: all but those that a restart replaced."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from tensorboard.compat.proto.summary_pb2 import Summary

from tutor.checks.compare.pairing import tf1_media
from tutor.logs import Run, Series
from tutor.logs.restarts import Restarts
from tutor.logs.values import decode

Point = tuple[int, bytes]  # a step and its value


class Track(NamedTuple):
    tag: str
    series: Series
    restarts: Restarts
    breaks: list[int]  # the positions at which the run starts a new file, or restarts
    siblings: tuple["Track", ...] = ()  # `NAME/image/1` and so on, where this is `NAME/image/0`

    @property
    def kind(self) -> str:
        """Unknown plugins are each a kind of their own."""
        if self.series.kind != "other":
            return self.series.kind
        return f"'{self.series.plugin}' value" if self.series.plugin else "plain tensor"

    def points(self) -> Iterator[Point]:
        """Holds one chunk in memory at a time."""
        if self.siblings:
            return self._folded_points()
        if not self.restarts:
            chunks = self.series.chunks()
            return chain.from_iterable(zip(c.steps, c.blobs, strict=True) for c in chunks)
        return (
            (step, blob)
            for chunk in self.series.chunks()
            for step, position, blob in zip(chunk.steps, chunk.positions, chunk.blobs, strict=True)
            if self.restarts.keep(step, position)
        )

    def replaced(self) -> int:
        if not self.restarts:
            return 0
        return len(self.series) - sum(1 for _ in self.points())

    def _folded_points(self) -> Iterator[Point]:
        """TensorFlow 1's tag for each picture or clip, as TensorFlow 2's one value for them all."""
        streams = [track.points() for track in self.siblings]
        heads = [next(stream, None) for stream in streams]
        for step, blob in self._replace(siblings=()).points():
            blobs = [blob]
            for index, head in enumerate(heads):
                if head and head[0] == step:
                    blobs.append(head[1])
                    heads[index] = next(streams[index], None)
            yield step, _fold(self.series.kind, blobs)


def tracks_of(run: Run) -> dict[str, Track]:
    restarts = Restarts(run.restarts)
    breaks = sorted([*restarts.positions, *(file.positions.start for file in run.files[1:])])
    return {tag: Track(tag, series, restarts, breaks) for tag, series in run.series.items()}


def fold_tf1_media(tracks: dict[str, Track]) -> dict[str, Track]:
    """Lets `NAME/image/0` stand for `NAME/image/1` and the rest too."""
    families: dict[str, list[tuple[int, str]]] = {}
    for tag, track in tracks.items():
        if track.series.kind in ("image", "audio") and (found := tf1_media(tag)):
            families.setdefault(found[0], []).append((found[1], tag))
    folded = dict(tracks)
    for family in families.values():
        (number, first), *rest = sorted(family)
        if number == 0:
            folded[first] = tracks[first]._replace(siblings=tuple(folded.pop(t) for _, t in rest))
    return folded


def _fold(kind: str, blobs: list[bytes]) -> bytes:
    items = [item for blob in blobs for item in decode(kind, blob) or []]
    value = Summary.Value(tensor={"dtype": "DT_STRING"})
    if kind == "audio":
        value.tensor.string_val.extend(part for item in items for part in (item.encoded, b""))
        shape = [len(items), 2]
    else:
        sizes = [b"%d" % size for item in items[:1] for size in (item.width, item.height)]
        value.tensor.string_val.extend(sizes + [item.encoded for item in items])
        shape = [len(items) + 2]
    for size in shape:
        value.tensor.tensor_shape.dim.add(size=size)
    return value.SerializeToString()
