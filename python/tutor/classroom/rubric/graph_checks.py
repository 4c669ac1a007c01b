"""Checks on a run's graph."""

import difflib
from collections.abc import Iterator
from dataclasses import replace

from tutor.classroom.rubric.check import MissingError
from tutor.classroom.rubric.conditions import Anything, Constant, OnNumber, OnValue, Origin, shown
from tutor.classroom.rubric.graph_parts import constants_of, nodes_with_calls, upstream
from tutor.classroom.rubric.runs import CheckOfEachRun
from tutor.classroom.rubric.schema import MayBeEmpty, Model, Number, Pair, Several, Text
from tutor.locales import say
from tutor.logs import Graph, Log, Run
from tutor.patterns import matching
from tutor.text import listing


class GraphDemands(Model):
    """What stands under `graph`. All names are patterns."""

    called = "a graph check"
    scopes: Several[Text] = ()  # these name scopes exist
    top_scopes: OnNumber | None = None  # how many boxes lie at the top
    nodes: dict[Text, OnValue] = {}  # each node's op
    ops: dict[Text, OnNumber] = {}  # how many nodes have each op
    edges: Several[Pair] = ()  # the first feeds the second, directly or through others
    without: Several[Text] = ()  # no node or scope has such a name
    constants: Several[Number] = ()  # these numbers are in constants
    feeding: Text = ""  # the other keys then see only this node, and the nodes that feed it

    def describe(self) -> Iterator[str]:
        for key, value in self.written.items():
            if key == "scopes":
                yield f"there are the scopes {', '.join(value)}"
            elif key == "top_scopes":
                yield f"the number of top scopes is {value.describe()}"
            elif key == "nodes":
                for name, op in value.items():
                    yield f"node {name} {'exists' if op == Anything() else f'is {op.describe()}'}"
            elif key == "ops":
                yield from (f"the number of {op} ops is {n.describe()}" for op, n in value.items())
            elif key == "edges":
                yield from (f"{source} feeds {target}" for source, target in value)
            elif key == "without":
                yield f"nothing is named {' or '.join(value)}"
            elif key == "constants":
                yield f"the constants include {', '.join(map(shown, value))}"
            elif key == "feeding":
                yield f"only what feeds {value} counts"

    def evaluate(self, graph: Graph, origin: Origin) -> list[str]:
        if not self.feeding:
            return self._faults(graph, origin)
        faults = self._faults(_part_feeding(graph, self.feeding), origin)
        end = _named(graph, self.feeding)
        return [say("in what feeds {name}, {fault}", name=end, fault=fault) for fault in faults]

    def _faults(self, graph: Graph, origin: Origin) -> list[str]:
        by_key = {
            "scopes": self._missing_scopes(graph),
            "top_scopes": self._wrong_top_scopes(graph, origin),
            "nodes": self._wrong_nodes(graph, origin),
            "ops": self._wrong_ops(graph, origin),
            "edges": self._missing_edges(graph),
            "without": self._forbidden_names(graph),
            "constants": self._missing_constants(graph, origin),
        }
        faults = (fault for key in self.key_order for fault in by_key.get(key, ()))
        return list(dict.fromkeys(faults))

    def _missing_scopes(self, graph: Graph) -> Iterator[str]:
        if missing := [scope for scope in self.scopes if not matching(scope, graph.scopes)]:
            lack = say("it lacks the scope {names}", names=listing(missing, 3))
            yield f"{lack}; {_instead(missing[0], graph.scopes)}"

    def _wrong_top_scopes(self, graph: Graph, origin: Origin) -> Iterator[str]:
        top = sorted(scope for scope in graph.scopes if "/" not in scope)
        if self.top_scopes and not self.top_scopes.holds(len(top), origin):
            yield say("the top scopes are: {names}", names=listing(top, 5))

    def _wrong_nodes(self, graph: Graph, origin: Origin) -> Iterator[str]:
        ops = {node.name: node.op for node in graph.nodes}
        for pattern, op in self.nodes.items():
            names = matching(pattern, ops)
            if not names:
                yield _lacks(graph, pattern)
            elif wrong := [name for name in names if not op.holds(ops[name], origin)]:
                yield say("{name} is a {op} node", name=wrong[0], op=ops[wrong[0]])

    def _wrong_ops(self, graph: Graph, origin: Origin) -> Iterator[str]:
        for pattern, condition in self.ops.items():
            number = len(matching(pattern, (node.op for node in graph.nodes)))
            if not condition.holds(number, origin):
                yield say("the number of {op} ops is {value}", op=pattern, value=number)

    def _missing_edges(self, graph: Graph) -> Iterator[str]:
        names = [node.name for node in graph.nodes]
        for source, target in self.edges:
            if absent := [end for end in (source, target) if not matching(end, names)]:
                yield _lacks(graph, absent[0])
            elif not matching(source, upstream(graph.nodes, matching(target, names))):
                first, second = (_named(graph, end) for end in (source, target))
                yield say("{source} does not feed {target}", source=first, target=second)

    def _forbidden_names(self, graph: Graph) -> Iterator[str]:
        names = sorted(graph.scopes | {node.name for node in graph.nodes})
        if found := [name for pattern in self.without for name in matching(pattern, names)]:
            yield say("it has {names}", names=listing(dict.fromkeys(found), 4))

    def _missing_constants(self, graph: Graph, origin: Origin) -> Iterator[str]:
        assert origin.run is not None
        found = sorted(set(constants_of(origin.run, {node.name for node in graph.nodes})))
        if not all(any(Constant(wanted).evaluate(found, origin)) for wanted in self.constants):
            yield say("the constants are: {names}", names=listing(map(shown, found)))


class GraphCheck(CheckOfEachRun):
    called = "this graph check"
    graph: MayBeEmpty[GraphDemands]

    def _demand_of_run(self) -> str:
        says = "; ".join(self.graph.describe())
        return f"graph: {says}" if says else "there is a graph"

    def _faults_of_run(self, run: Run, log: Log) -> list[str]:
        if self.graph.feeding:
            nodes = nodes_with_calls(run)
        else:
            nodes = [node for graph in run.graphs for node in graph.nodes]
        if not nodes:
            raise MissingError(say("there is no graph"))
        return self.graph.evaluate(Graph("graph_def", "", 0, nodes), Origin(log, run))


def _instead(missing: str, scopes: set[str]) -> str:
    """A scope of that name in another place, or else a few that lie where it should."""
    leaf = missing.rpartition("/")[2]
    if misplaced := sorted(scope for scope in scopes if scope.rpartition("/")[2] == leaf):
        return say("it has {names}", names=listing(misplaced, 2))
    parent = missing
    while parent and parent not in scopes:
        parent = parent.rpartition("/")[0]
    beside = sorted(scope for scope in scopes if scope.rpartition("/")[0] == parent)
    likely = difflib.get_close_matches(missing, beside, n=4, cutoff=0)
    return say("the nearest scopes are: {names}", names=listing(sorted(likely)))


def _named(graph: Graph, pattern: str) -> str:
    """The node's own name, if the pattern means only one."""
    names = matching(pattern, [node.name for node in graph.nodes])
    return names[0] if len(names) == 1 else pattern


def _lacks(graph: Graph, pattern: str) -> str:
    leaf = pattern.rpartition("/")[2]
    near = [node.name for node in graph.nodes if node.name.rpartition("/")[2] == leaf]
    if near:
        return say(
            "it lacks the node {name}, but has {names}", name=pattern, names=listing(near, 3)
        )
    return say("it lacks the node {name}", name=pattern)


def _part_feeding(graph: Graph, pattern: str) -> Graph:
    ends = matching(pattern, [node.name for node in graph.nodes])
    if not ends:
        raise MissingError(_lacks(graph, pattern))
    names = upstream(graph.nodes, ends).union(ends)
    return replace(graph, nodes=[node for node in graph.nodes if node.name in names])
