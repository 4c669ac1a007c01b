"""What a graph check sees beyond a run's plain nodes: called functions, and constants."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tutor.logs import Run
from tutor.logs.graphs import Node, as_node, graph_defs

SMALL_CONSTANT = 100  # numbers; a larger one is data, and was not typed
_CALLS = {"PartitionedCall", "StatefulPartitionedCall"}  # of one tf.function by another


def nodes_with_calls(run: Run) -> list[Node]:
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
    """A function's nodes come once, in the scope of its first call. Its results feed each call."""
    functions = {each.signature.name: each for each in graph_def.library.function}
    nodes = list(graph_def.node)
    results: dict[str, list[str]] = {}
    for call in nodes:  # the list grows on the way
        name = call.attr["f"].func.name if call.op in _CALLS else ""
        if name in functions:
            if name not in results:
                results[name] = _move_into(call, functions[name])
                nodes.extend(functions[name].node_def)
            call.input.extend(results[name])
    return nodes


def _move_into(call: Any, function: Any) -> list[str]:
    """Renames the function's nodes, connects its arguments, and gives the names of its results."""
    names = (argument.name for argument in function.signature.input_arg)
    arguments = dict(zip(names, call.input, strict=False))

    def outer(name: str) -> str:
        return arguments.get(name, f"{call.name}/{name.lstrip('^')}")

    for node in function.node_def:
        node.name = outer(node.name)
        node.input[:] = [outer(name) for name in node.input]
    return [outer(name) for name in function.ret.values()]
