"""Checks on a run's graph."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tutor.classroom.rubric.check import (
    Criterion,
    Fields,
    MissingError,
    Work,
    listing,
)
from tutor.classroom.rubric.conditions import ANYTHING, Place, read_condition
from tutor.classroom.rubric.nodes import YamlNode
from tutor.classroom.rubric.runs import in_runs
from tutor.logs import Graph, Run
from tutor.patterns import matching


class GraphDemand(NamedTuple):
    says: str
    fault: Callable[[Graph, Place], str | None]


def read_graph(fields: Fields) -> Criterion:
    parts = {} if fields["graph"].is_empty else fields["graph"].fields(_READERS, "a graph check")
    demands = [demand for key, node in parts.items() for demand in _READERS[key](node)]

    def faults(run: Run, work: Work) -> Iterator[str]:
        nodes = [node for graph in run.graphs for node in graph.nodes]
        if not nodes:
            raise MissingError("there is no graph")
        whole = Graph("graph_def", "", 0, nodes)
        found = (demand.fault(whole, Place(work.log, run)) for demand in demands)
        yield from dict.fromkeys(filter(None, found))

    says = "; ".join(demand.says for demand in demands)
    return in_runs(fields, f"graph: {says}" if says else "there is a graph", faults)


def _scopes(node: YamlNode) -> Iterator[GraphDemand]:
    patterns = node.texts()

    def fault(graph: Graph, place: Place) -> str | None:
        missing = [pattern for pattern in patterns if not matching(pattern, graph.scopes)]
        if not missing:
            return None
        return f"it lacks the scope {listing(missing, 3)}{_instead(missing[0], graph.scopes)}"

    yield GraphDemand(f"there are the scopes {', '.join(patterns)}", fault)


def _instead(missing: str, scopes: set[str]) -> str:
    """A scope of that name in another place, or else a few that lie where it should."""
    leaf = missing.rpartition("/")[2]
    if misplaced := sorted(scope for scope in scopes if scope.rpartition("/")[2] == leaf):
        return f", but has {listing(misplaced, 2)}"
    parent = missing
    while parent and parent not in scopes:
        parent = parent.rpartition("/")[0]
    beside = sorted(scope for scope in scopes if scope.rpartition("/")[0] == parent)
    likely = difflib.get_close_matches(missing, beside, n=4, cutoff=0)
    where = f"scopes in {parent}" if parent else "top scopes"
    return f"; the {where} {'include' if len(beside) > 4 else 'are'}: {listing(sorted(likely))}"


def _top_scopes(node: YamlNode) -> Iterator[GraphDemand]:
    condition = read_condition(node)

    def fault(graph: Graph, place: Place) -> str | None:
        top = sorted(scope for scope in graph.scopes if "/" not in scope)
        return (
            None if condition.holds(len(top), place) else f"the top scopes are: {listing(top, 5)}"
        )

    yield GraphDemand(f"the number of top scopes is {condition.says}", fault)


def _node(pattern: str, value: YamlNode) -> GraphDemand:
    op = read_condition(value, numeric=False)

    def fault(graph: Graph, place: Place) -> str | None:
        ops = {node.name: node.op for node in graph.nodes}
        names = matching(pattern, ops)
        if not names:
            return _lacks(graph, pattern)
        return next((f"{n} is a {ops[n]} node" for n in names if not op.holds(ops[n], place)), None)

    return GraphDemand(
        f"node {pattern} " + ("exists" if op is ANYTHING else f"is {op.says}"), fault
    )


def _lacks(graph: Graph, pattern: str) -> str:
    leaf = pattern.rpartition("/")[2]
    near = [node.name for node in graph.nodes if node.name.rpartition("/")[2] == leaf]
    return f"it lacks the node {pattern}" + (f", but has {listing(near, 3)}" if near else "")


def _op(pattern: str, value: YamlNode) -> GraphDemand:
    condition = read_condition(value)

    def fault(graph: Graph, place: Place) -> str | None:
        number = len(matching(pattern, (node.op for node in graph.nodes)))
        return (
            None if condition.holds(number, place) else f"the number of {pattern} ops is {number}"
        )

    return GraphDemand(f"the number of {pattern} ops is {condition.says}", fault)


def _edge(source: str, target: str) -> GraphDemand:
    def fault(graph: Graph, place: Place) -> str | None:
        inputs: dict[str, list[str]] = defaultdict(list)
        for node in graph.nodes:
            inputs[node.name] += node.inputs
        for pattern in (source, target):
            if not matching(pattern, inputs):
                return _lacks(graph, pattern)
        upstream: set[str] = set()
        waiting = matching(target, inputs)
        while waiting:
            new = set(inputs[waiting.pop()]) - upstream
            upstream |= new
            waiting += new
        return None if matching(source, upstream) else f"{source} does not feed {target}"

    return GraphDemand(f"{source} feeds {target}", fault)


def _without(node: YamlNode) -> Iterator[GraphDemand]:
    patterns = node.texts()

    def fault(graph: Graph, place: Place) -> str | None:
        names = sorted(graph.scopes | {node.name for node in graph.nodes})
        found = [name for pattern in patterns for name in matching(pattern, names)]
        return f"it has {listing(dict.fromkeys(found), 4)}" if found else None

    yield GraphDemand(f"nothing is named {' or '.join(patterns)}", fault)


_READERS: dict[str, Callable[[YamlNode], Iterator[GraphDemand]]] = {
    "scopes": _scopes,
    "top_scopes": _top_scopes,
    "nodes": lambda node: (_node(key.text(), value) for key, value in node.entries()),
    "ops": lambda node: (_op(key.text(), value) for key, value in node.entries()),
    "edges": lambda node: (_edge(*item.pair()) for item in node.items()),
    "without": _without,
}
