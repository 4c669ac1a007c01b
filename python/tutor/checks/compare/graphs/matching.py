"""Whether two graphs compute the same, and if not, the first op that differs and its counterpart.

Each op gets a number, its colour, which two ops share only if they have the same type and settings
and their inputs have the same colours. Graphs that differ in an op then differ in their colours,
whatever the names and the stored order. Further passes add what each op feeds, and the control
edges, which tells one shared variable from two alike.
"""

from collections import Counter
from collections.abc import Hashable

from tutor.checks.compare.graphs.ops import RECORDED_BY_SOME, Op, in_order
from tutor.checks.compare.pairing import unnumbered

_MOST_PASSES = 20  # real graphs settle within five


class Side:
    """One of the two graphs."""

    def __init__(self, ops: list[Op], palette: dict[Hashable, int]) -> None:
        self.ops = in_order(ops)
        self._palette = palette
        self.users: dict[Op, list[tuple[Op, int]]] = {op: [] for op in ops}
        for op in self.ops:
            for place, source in enumerate(op.sources(), 1):
                self.users[source].append((op, place if place <= len(op.inputs) else 0))
        self.labels = {op: self._colour(op.type, *sorted(op.settings.items())) for op in ops}
        self.colours = self.labels

    def pass_down(self, with_control: bool) -> None:
        old, new = self.colours, dict(self.colours)
        for op in self.ops:
            seen = {s: old[s] if s.closes_loop else new[s] for s in op.sources()}
            waits = frozenset(seen[source] for source in op.waits_for if with_control)
            inputs = tuple((seen[source], port) for source, port in op.inputs)
            new[op] = self._colour(old[op], inputs, waits)
        self.colours = new

    def pass_up(self) -> None:
        old, new = self.colours, dict(self.colours)
        for op in reversed(self.ops):
            seen = old if op.closes_loop else new
            new[op] = self._colour(old[op], *sorted((seen[u], at) for u, at in self.users[op]))
        self.colours = new

    def _colour(self, *parts: Hashable) -> int:
        return self._palette.setdefault(parts, len(self._palette))


def first_mismatch(
    ops_a: list[Op], ops_b: list[Op]
) -> tuple[Side, Op | None, Side, Op | None] | None:
    """None if the graphs are the same. One op is None if the other has no counterpart."""
    _level(ops_a, ops_b)
    palette: dict[Hashable, int] = {}
    a, b = Side(ops_a, palette), Side(ops_b, palette)
    kinds = 0
    for number in range(_MOST_PASSES):
        for side in (a, b):
            if number > 1 and number % 2 == 0:
                side.pass_up()
            else:
                side.pass_down(with_control=number > 0)
        counts = [Counter(side.colours.values()) for side in (a, b)]
        if counts[0] != counts[1]:
            # Going up, the last op that differs is the one to blame.
            odd_a = _odd(a, counts[0], counts[1], backwards=number > 1)
            odd_b = _odd(b, counts[1], counts[0], backwards=number > 1)
            if odd_a and (not odd_b or min(odd_a.values()) <= min(odd_b.values())):
                first = next(iter(odd_a))
                return a, first, b, _counterpart(first, a, list(odd_b), b)
            first = next(iter(odd_b))
            return a, _counterpart(first, b, list(odd_a), a), b, first
        if number > 1 and len(counts[0]) == kinds:
            break
        kinds = len(counts[0])
    return None


def _level(a: list[Op], b: list[Op]) -> None:
    """Leaves out what only one writer records, and tells the inputs apart: x - y is not y - x."""
    for name in RECORDED_BY_SOME:
        if not all(any(name in op.settings for op in ops) for ops in (a, b)):
            for op in (*a, *b):
                op.settings.pop(name, None)
    inputs = [
        {op: unnumbered(op.name.rpartition("/")[2]) for op in ops if op.is_input} for ops in (a, b)
    ]
    by_name = Counter(inputs[0].values()) == Counter(inputs[1].values())
    for names in inputs:
        seen: Counter[Hashable] = Counter()
        for op, name in names.items():
            like = (name if by_name else "", *sorted(op.settings.items()))
            seen[like] += 1
            op.settings["role"] = f"{like[0]} {seen[like]}".strip()


def _odd(side: Side, own: Counter[int], other: Counter[int], backwards: bool) -> dict[Op, tuple]:
    """The ops that the other graph lacks, ranked as a reader would look for them."""
    ranks = {
        op: (
            side.colours[op] in other,  # the other has fewer of these: which one is the extra?
            op.is_joint,
            not op.inputs,  # a constant or a variable is found through the op that takes it
            "gradient" in op.name.lower(),
            -index if backwards else index,
        )
        for index, op in enumerate(side.ops)
        if own[side.colours[op]] > other[side.colours[op]]
    }
    return dict(sorted(ranks.items(), key=lambda item: item[1]))


def _counterpart(op: Op, own: Side, candidates: list[Op], other: Side) -> Op | None:
    def likeness(candidate: Op) -> float:
        theirs = [other.colours[edge.source] for edge in candidate.inputs]
        shared = sum(colour in theirs for colour in inputs) / max(1, len(inputs), len(theirs))
        same_name = unnumbered(candidate.name) == name
        same_type = candidate.type == op.type
        if not (shared or same_name or same_type) or candidate.is_joint != op.is_joint:
            return 0
        same_scope = unnumbered(candidate.scope) == scope
        same_label = other.labels[candidate] == own.labels[op]
        same_users = {user.type for user, _ in other.users[candidate]} == users
        return 3 * shared + same_name + same_type + same_scope + (same_label + same_users) / 2

    inputs = [own.colours[edge.source] for edge in op.inputs]
    name, scope = unnumbered(op.name), unnumbered(op.scope)
    users = {user.type for user, _ in own.users[op]}
    best = max(candidates, key=likeness, default=None)
    return best if best and likeness(best) >= 2 else None
