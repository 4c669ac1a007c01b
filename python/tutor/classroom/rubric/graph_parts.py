"""What a graph check sees of a run: its nodes, those of called functions, and constants."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tutor.logs import Run
from tutor.logs.graphs import Node, as_node, graph_defs

SMALL_CONSTANT = 100  # numbers; a larger one is data, and was not typed
_CALLS = {"PartitionedCall", "StatefulPartitionedCall"}  # of one tf.function by another


def nodes_of(run: Run) -> list[Node]:
    layers = [node for graph in run.graphs if graph.form == "keras" for node in graph.nodes]
    return layers + [as_node(node) for node in _stored_nodes(run)]


def constants_of(run: Run, names: set[str]) -> Iterator[float]:
    """The numbers in the small constants that have these names."""
    from tutor.logs.tensors import to_array  # it loads NumPy

    for node in _stored_nodes(run):
        if node.op == "Const" and node.name in names:
            tensor = node.attr["value"].tensor
            if math.prod(dim.size for dim in tensor.tensor_shape.dim) <= SMALL_CONSTANT:
                with suppress(ValueError, TypeError):  # it is unreadable, or holds no numbers
                    yield from to_array(tensor).astype(float).ravel().tolist()


def upstream(nodes: list[Node], targets: list[str]) -> set[str]:
    """The names of all nodes that feed these."""
    inputs: dict[str, list[str]] = defaultdict(list)
    for node in nodes:
        inputs[node.name] += node.inputs
    found: set[str] = set()
    waiting = list(targets)
    while waiting:
        new = set(inputs[waiting.pop()]) - found
        found |= new
        waiting += new
    return found


def _stored_nodes(run: Run) -> Iterator[Any]:
    for graph in run.graphs:
        if graph.readable and graph.form != "keras":
            for graph_def in graph_defs(graph.form, graph.data):
                yield from _with_called_functions(graph_def)


def _with_called_functions(graph_def: Any) -> list[Any]:
    """Each function's nodes come once, and its results feed the call."""
    functions = {each.signature.name: each for each in graph_def.library.function}
    nodes, seen = list(graph_def.node), set()
    for node in nodes:  # the list grows on the way
        name = node.attr["f"].func.name if node.op in _CALLS else None
        if name in functions:
            node.input.extend(functions[name].ret.values())
            if name not in seen:
                seen.add(name)
                nodes.extend(functions[name].node_def)
    return nodes
