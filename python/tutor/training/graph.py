"""Tidies a traced training step for TensorBoard's Graphs tab.

tf.function adds bookkeeping that buries the model: an edge from every summary to the writer and
to the step, control edges that fix an order, and nodes outside any scope. The tidy graph has the
same computation without them.
"""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf
from tensorflow.core.framework.graph_pb2 import GraphDef


def tidy_graph(function: Any, variables: Sequence[tf.Variable]) -> GraphDef:
    """`function` is a concrete function, and `variables` are those it uses."""
    traced = function.graph.as_graph_def(add_shapes=True)
    named = {variable.handle.ref(): variable for variable in variables}
    stands_for = {inner.op.name: named.get(outer.ref()) for outer, inner in function.graph.captures}
    writers = {name for name, variable in stands_for.items() if variable is None}
    nodes = [node for node in traced.node if node.name not in writers]

    for node in nodes:
        edges = [edge for edge in node.input if not edge.startswith("^")]
        node.input[:] = edges[2:] if node.op == "WriteSummary" else edges  # after writer and step
        node.device = ""
        node.attr.pop("_class", None)

    names = {}
    for node in nodes:
        if (variable := stands_for.get(node.name)) is not None:
            names[node.name] = variable.name.removesuffix(":0")
            _make_variable(node, variable)
        elif node.op == "Placeholder":  # an argument joins the scope that uses it
            users = [user.name for user in nodes if node.name in user.input and "/" in user.name]
            if users:
                names[node.name] = f"{users[0].split('/')[0]}/{node.name}"
        elif node.name.startswith("gradient_tape/"):
            names[node.name] = node.name.replace("gradient_tape/", "train/gradients/", 1)
        elif "/" in node.name:
            names[node.name] = node.name

    tidy = GraphDef(versions=traced.versions)
    for node in nodes:
        if node.name in names:
            edges = [edge.partition(":") for edge in node.input]
            node.input[:] = [names[source] + colon + port for source, colon, port in edges]
            node.name = names[node.name]
            tidy.node.append(node)
    return tidy


def _make_variable(node: Any, variable: tf.Variable) -> None:
    node.op = "VarHandleOp"
    node.ClearField("attr")
    node.attr["dtype"].type = variable.dtype.as_datatype_enum
    node.attr["shape"].shape.CopyFrom(variable.shape.as_proto())
    node.attr["shared_name"].s = variable.name.encode()
