"""Which points TensorBoard's two loaders keep when steps go back, before any sampling.

The Rust loader lets each new point replace its tag's points from that step on. The Python loader,
which `tutor board` always uses, drops points only at a restart.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from heapq import heappop, heappush

from tutor.logs import Run, Series
from tutor.logs.restarts import Restarts

WITH_RUST = "With its Rust loader, which the command tensorboard uses on most Linux computers, it"


def on_each_loader(*, rust: str, python: str) -> str:
    """Says what TensorBoard does. Each argument completes "It ..."."""
    if rust == python:
        return f"TensorBoard {rust}."
    return f"As tutor starts it, TensorBoard {python}. {WITH_RUST} {rust}."


def kept_by_rust(series: Series) -> Sequence[int]:
    """The indices of the points that remain."""
    if series.only_rises:
        return range(len(series))
    steps = series.steps
    kept: list[int] = []
    for index, step in enumerate(steps):
        while kept and steps[kept[-1]] >= step:
            kept.pop()
        kept.append(index)
    return kept


class PythonLoader:
    def __init__(self, run: Run) -> None:
        self.run = run
        files = [file for file in run.files if file.version is not None]
        self._headers = [file.positions.start for file in files]
        self._modern = [False] + [_is_modern(file.version or "") for file in files]
        self.restarts = Restarts([r for r in run.restarts if self._is_modern_at(r.position)])

    def kept(self, series: Series) -> Sequence[int]:
        """The indices of the points that remain."""
        if not self.restarts and (series.only_rises or not self._backward_events):
            return range(len(series))
        kept: list[tuple[int, int]] = []  # a heap, with the highest step on top
        previous = None
        for index, (step, position) in enumerate(zip(series.steps, series.positions, strict=True)):
            if position != previous and position in self._backward_events:
                while kept and -kept[0][0] >= step:
                    heappop(kept)
            if self.restarts.keep(step, position):
                heappush(kept, (-step, index))
            previous = position
        return sorted(index for _, index in kept)

    def _is_modern_at(self, position: int) -> bool:
        return self._modern[bisect_right(self._headers, position)]

    @cached_property
    def _backward_events(self) -> set[int]:
        """Without a file version, any event with a lower step than the last acts as a restart."""
        if self._is_modern_at(0) and all(self._modern[1:]):
            return set()
        all_series = [*self.run.series.values(), *self.run.graph_series.values()]
        events = sorted(
            {
                event
                for series in all_series
                if series.plugin != "meta_graph"
                for event in zip(series.positions, series.steps, strict=True)
            }
        )
        return {
            position
            for (_, before), (position, step) in zip(events, events[1:], strict=False)
            if step < before and not self._is_modern_at(position)
        }


def _is_modern(version: str) -> bool:
    try:
        return float(version.split("brain.Event:")[-1]) >= 2
    except ValueError:
        return False
