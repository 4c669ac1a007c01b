"""A computation as ops and edges. Names serve only to tell the reader where an op is."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_OPS = 200_000
SHAPES, VARIABLE_SHAPE = "output shape", "variable shape"
RECORDED_BY_SOME = (SHAPES, VARIABLE_SHAPE)  # settings that not every writer records


class Edge(NamedTuple):
    source: "Op"
    port: str = "0"  # which of the source's outputs


@dataclass(eq=False)
class Op:
    name: str
    type: str
    settings: dict[str, str] = field(default_factory=dict)  # dtypes, shapes, attributes, constants
    inputs: list[Edge] = field(default_factory=list)
    waits_for: list["Op"] = field(default_factory=list)  # control edges, which have no order
    is_input: bool = False  # the caller feeds it, so it is not like any other op with no inputs
    is_joint: bool = False  # not stored: we made it to join a function's body to its caller
    closes_loop: bool = False

    @property
    def scope(self) -> str:
        return self.name.rpartition("/")[0]

    def sources(self) -> Iterator["Op"]:
        yield from (edge.source for edge in self.inputs)
        yield from self.waits_for


def in_order(ops: list[Op]) -> list[Op]:
    """Each op after its sources, but for those that close a loop, and otherwise as stored."""
    users: dict[Op, list[int]] = {op: [] for op in ops}
    waiting = [0] * len(ops)
    for index, op in enumerate(ops):
        for source in op.sources():
            if not source.closes_loop:
                users[source].append(index)
                waiting[index] += 1
    ready, ordered = [index for index, number in enumerate(waiting) if not number], []
    while ready:
        ordered.append(ops[heapq.heappop(ready)])
        for index in users[ordered[-1]]:
            waiting[index] -= 1
            if not waiting[index]:
                heapq.heappush(ready, index)
    looped = [op for op, number in zip(ops, waiting, strict=True) if number]
    for op in looped:  # as when a Keras layer is called twice
        op.closes_loop = True
    return ordered + looped
