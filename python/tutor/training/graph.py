"""Tidies a traced training step for TensorBoard's Graphs tab.

tf.function adds bookkeeping that buries the model: an edge from every summary to the writer and
to the step, control edges that fix an order, and nodes outside any scope. The tidy graph has the
same computation without them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import tensorflow as tf
from tensorflow.core.framework.graph_pb2 import GraphDef

from tutor.training.names import graph_name


class Tidy(NamedTuple):
    graph: GraphDef
    arguments: list[str | None]  # the node of each of the step's arguments, if the graph uses it
    captured: dict[str, Any]  # the variable or tensor that a node stands for
    writing: set[str]  # the nodes that have lost their edge to a writer


def tidy_graph(function: Any, known: Sequence[tf.Variable]) -> Tidy:
    """`function` is a concrete function, which does not list the variables that it only sets."""
    traced = function.graph.as_graph_def(add_shapes=True)
    variables = {variable.handle.ref(): variable for variable in [*known, *function.variables]}
    outside = {inner.op.name: variables.get(it.ref(), it) for it, inner in function.graph.captures}
    writers = {name for name, it in outside.items() if it.dtype == tf.resource}
    writing = {node.name for node in traced.node if writers.intersection(node.input)}

    kept: dict[str, Any] = {}
    first_user: dict[str, str] = {}
    for node in reversed(traced.node):  # each comes after its inputs
        if node.name not in writers and ("/" in node.name or node.name in first_user):
            edges = [edge for edge in node.input if not edge.startswith("^")]
            edges = edges[2:] if node.op == "WriteSummary" else edges  # after writer and step
            node.input[:] = [edge for edge in edges if edge not in writers]
            first_user |= {edge.partition(":")[0]: node.name for edge in node.input}
            kept[node.name] = node

    names: dict[str, str] = {}
    for name, node in reversed(kept.items()):
        if isinstance(outside.get(name), tf.Variable):
            names[name] = graph_name(outside[name].name.removesuffix(":0"))
        else:
            names[name] = name.replace("gradient_tape/", "train/gradients/", 1)
        if node.op == "Placeholder" and "/" not in names[name] and "/" in first_user[name]:
            names[name] = f"{first_user[name].split('/')[0]}/{names[name]}"  # joins its user
        while names[name] != name and (names[name] in kept or _is_taken(name, names)):
            names[name] += "_"

    graph = GraphDef(versions=traced.versions)
    for name, node in reversed(kept.items()):
        edges = [edge.partition(":") for edge in node.input]
        node.input[:] = [names[source] + colon + port for source, colon, port in edges]
        node.name, node.device = names[name], ""
        node.attr.pop("_class", None)
        if isinstance(outside.get(name), tf.Variable):
            _make_variable(node, outside[name])
        graph.node.append(node)
    arguments = [names.get(each.op.name) for each in function.inputs if each.op.name not in outside]
    captured = {names[name]: it for name, it in outside.items() if name in names}
    return Tidy(graph, arguments, captured, writing)


def _is_taken(name: str, names: dict[str, str]) -> bool:
    """Two variables may have one name, but two nodes may not."""
    return list(names.values()).count(names[name]) > 1


def _make_variable(node: Any, variable: tf.Variable) -> None:
    node.op = "VarHandleOp"
    node.ClearField("attr")
    node.attr["dtype"].type = variable.dtype.as_datatype_enum
    node.attr["shape"].shape.CopyFrom(variable.shape.as_proto())
    node.attr["shared_name"].s = node.name.encode()
