"""How an op differs from its counterpart: "in layer1, A has Relu and B has Sigmoid"."""

from collections import Counter
from typing import NamedTuple

from tutor.checks.compare.graphs.matching import Side
from tutor.checks.compare.graphs.ops import SHAPES, Edge, Op
from tutor.checks.compare.sides import A, B
from tutor.text import count

_WORDS = {"T": "dtype", "DstT": "result dtype", "SrcT": "input dtype"}
_DEEPEST = 50  # how far a difference is followed back


class OpContrast(NamedTuple):
    message: str
    a: str | None
    b: str | None


def contrast(side_a: Side, a: Op | None, side_b: Side, b: Op | None, depth: int = 0) -> OpContrast:
    if a is None or b is None:
        return _only(a, b)
    if a.type != b.type:
        if _is_put_before(side_a, a, side_b, b.type):
            return _only(a, None)
        if _is_put_before(side_b, b, side_a, a.type):
            return _only(None, b)
        return _has(a, a.type, b.type)
    unlike = [
        (number, x, y)
        for number, (x, y) in enumerate(zip(a.inputs, b.inputs, strict=False), 1)
        if (side_a.colours[x.source], x.port) != (side_b.colours[y.source], y.port)
    ]
    for _, (x, _), (y, _) in unlike:  # a constant or a variable comes before the op that takes it
        if x.type == y.type and not x.inputs and (found := _settings(x, y, a)):
            return found
    if not unlike or len(a.inputs) != len(b.inputs):
        return _settings(a, b, a) or _wiring(side_a, a, side_b, b)
    colours = [
        sorted(side.colours[e.source] for e in op.inputs) for side, op in ((side_a, a), (side_b, b))
    ]
    if len(unlike) > 1 and colours[0] == colours[1]:
        orders = (", ".join(map(_source, op.inputs[:4])) for op in (a, b))
        return _takes(a, f"{a.type} takes its inputs in another order:", *orders)
    number, edge_a, edge_b = unlike[0]
    x, y = (_stored(edge).source for edge in (edge_a, edge_b))
    colour_x, colour_y = side_a.colours[x], side_b.colours[y]
    is_new_x, is_new_y = (
        colour_x not in side_b.colours.values(),
        colour_y not in side_a.colours.values(),
    )
    if is_new_y and any(side_b.colours[_stored(edge).source] == colour_x for edge in y.inputs):
        return _only(None, y)
    if is_new_x and any(side_a.colours[_stored(edge).source] == colour_y for edge in x.inputs):
        return _only(x, None)
    if is_new_x and is_new_y and x.type == y.type and depth < _DEEPEST:
        return contrast(side_a, x, side_b, y, depth + 1)
    return _takes(a, f"input {number} of {a.type} comes from", _source(edge_a), _source(edge_b))


def _is_put_before(side: Side, op: Op, other: Side, kind: str) -> bool:
    """Whether `op` was added in front of an op of that kind, and does not take its place."""
    own, theirs = (sum(each.type == kind for each in graph.ops) for graph in (side, other))
    return own >= theirs and any(user.type == kind for user, _ in side.users[op])


def _settings(a: Op, b: Op, user: Op) -> OpContrast | None:
    """The first that differs. An output's shape follows from the others, so it comes last."""
    names = sorted({**a.settings, **b.settings}, key=lambda name: (name == SHAPES, name))
    for name in names:
        x, y = (op.settings.get(name, "not set") for op in (a, b))
        if x != y and name != "role":
            start = max(0, next(n for n in range(len(x) + 1) if x[n : n + 1] != y[n : n + 1]) - 70)
            x, y = ("..." * bool(start) + text[start : start + 120] for text in (x, y))
            setting = _WORDS.get(name, name)
            taken = f", which {user.type} takes" * (user is not a)
            found = _has(
                a if a.is_input else user, *(f"{a.type} with {setting} {z}" for z in (x, y))
            )
            return found._replace(message=found.message + taken)
    return None


def _wiring(side_a: Side, a: Op, side_b: Side, b: Op) -> OpContrast:
    if len(a.inputs) != len(b.inputs):
        return _has(a, *(f"{op.type} with {count(len(op.inputs), 'input')}" for op in (a, b)))
    waits = [_types(op.waits_for) for op in (a, b)]
    if waits[0] != waits[1]:
        return _takes(a, f"{a.type} waits for", *waits)
    feeds = [_types([user for user, _ in users]) for users in (side_a.users[a], side_b.users[b])]
    if feeds[0] != feeds[1]:
        return _takes(a, f"{a.type} feeds", *feeds)
    message = f"{_where(a)}, {a.type} is joined to other ops in {A} than in {B}"
    return OpContrast(message, a.name, b.name)


def _types(ops: list[Op]) -> str:
    counts = sorted(Counter(op.type for op in ops).items())
    return ", ".join(f"{n} × {kind}" if n > 1 else kind for kind, n in counts[:8]) or "nothing"


def _stored(edge: Edge) -> Edge:
    """Where a value comes from, past the joints."""
    seen = set()
    while edge.source.is_joint and edge.source.inputs and edge.source not in seen:
        seen.add(edge.source)
        edge = edge.source.inputs[0 if edge.source.type == "loop variable" else -1]
    return edge


def _source(edge: Edge) -> str:
    edge = _stored(edge)
    port = "" if edge.port.rpartition(":")[2] == "0" else f"output {edge.port} of "
    return f"{port}{edge.source.type} '{edge.source.name.rstrip('/')}'"


def _only(a: Op | None, b: Op | None) -> OpContrast:
    op = a or b
    assert op
    message = f"{_where(op)}, only {A if a else B} has {op.type}"
    return OpContrast(message, a.type if a else None, b.type if b else None)


def _has(op: Op, a: str, b: str) -> OpContrast:
    return OpContrast(f"{_where(op)}, {A} has {a} and {B} has {b}", a, b)


def _takes(op: Op, words: str, a: str, b: str) -> OpContrast:
    return OpContrast(f"{_where(op)}, {words} {a} in {A}, and {b} in {B}", a, b)


def _where(op: Op) -> str:
    return f"in {op.scope}" if op.scope else "at the top level"
