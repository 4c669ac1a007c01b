"""Graphs in each of their stored forms, as plain nodes and name scopes."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from google.protobuf.message import DecodeError

from tutor.logs.series import Series

PROFILE_PLUGIN = "graph_tagged_run_metadata"  # timings, with no graph for TensorBoard to draw
GRAPH_PLUGINS = ("graph_keras_model", "graph_run_metadata", "graph_run_metadata_graph")
_FORMS = {
    "graphs": "graph_def",
    "meta_graph": "meta_graph",
    "graph_keras_model": "keras",
    "graph_run_metadata": "trace",
    "graph_run_metadata_graph": "trace",
}


class Node(NamedTuple):
    name: str
    op: str  # a layer's class, in a Keras graph
    inputs: tuple[str, ...]  # names of nodes, without `^` or `:1`


@dataclass
class Graph:
    form: str  # graph_def, trace, keras, or meta_graph (which TensorBoard does not draw)
    tag: str
    step: int
    nodes: list[Node]
    readable: bool = True  # False when the bytes are no graph; then there are no nodes
    data: bytes = field(default=b"", repr=False)  # as stored; `graph_defs` decodes it

    @cached_property
    def scopes(self) -> set[str]:
        scopes: set[str] = set()
        for node in self.nodes:
            scope = node.name[:1000].rpartition("/")[0]  # cut, as the cost is the length squared
            while scope and scope not in scopes:
                scopes.add(scope)
                scope = scope.rpartition("/")[0]
        return scopes


def graphs_in(all_series: Iterable[Series]) -> list[Graph]:
    graphs = []
    for series in all_series:
        if form := _FORMS.get(series.plugin):
            data = series.blob(-1)
            try:
                graph = Graph(form, series.tag, series.steps[-1], _nodes(form, data), data=data)
            except (
                DecodeError,
                ValueError,
                LookupError,
                TypeError,
                AttributeError,
                RecursionError,
            ):
                graph = Graph(form, series.tag, series.steps[-1], [], readable=False, data=data)
            graphs.append(graph)
    return graphs


def node_timings(series: Series) -> dict[str, int]:
    """Microseconds by node, from the last value of a series in `Run.run_metadata`."""
    from tensorboard.compat.proto.config_pb2 import RunMetadata

    try:
        devices = RunMetadata.FromString(series.blob(-1)).step_stats.dev_stats
    except DecodeError:
        return {}
    return {s.node_name: s.all_end_rel_micros for device in devices for s in device.node_stats}


def _nodes(form: str, data: bytes) -> list[Node]:
    if form == "keras":
        return _keras_nodes(json.loads(data), "")
    return [as_node(node) for graph_def in graph_defs(form, data) for node in graph_def.node]


def as_node(node: Any) -> Node:
    inputs = (name.lstrip("^").partition(":")[0] for name in node.input)
    return Node(node.name, node.op, tuple(inputs))


def graph_defs(form: str, data: bytes) -> list[Any]:
    if form == "graph_def":
        from tensorboard.compat.proto.graph_pb2 import GraphDef

        return [GraphDef.FromString(data)]
    if form == "meta_graph":
        from tensorboard.compat.proto.meta_graph_pb2 import MetaGraphDef

        return [MetaGraphDef.FromString(data).graph_def]
    from tensorboard.compat.proto.config_pb2 import RunMetadata

    return [part.pre_optimization_graph for part in RunMetadata.FromString(data).function_graphs]


def _keras_nodes(model: dict[str, Any], outer: str) -> list[Node]:
    """One node for each layer. A model is a scope, as TensorBoard draws it."""
    config = model["config"]
    if isinstance(config, list):  # an early Sequential
        config = {"layers": config}
    scope = f"{outer}{config.get('name', 'model')}/"
    nodes: list[Node] = []
    for layer in config.get("layers", []):
        if "layers" in layer["config"]:
            nodes += _keras_nodes(layer, scope)
            continue
        if "inbound_nodes" in layer:
            inputs = [scope + name for name in _inbound(layer["inbound_nodes"])]
        else:
            inputs = [node.name for node in nodes[-1:]]
        nodes.append(Node(scope + layer["config"]["name"], str(layer["class_name"]), (*inputs,)))
    return nodes


def _inbound(item: Any) -> list[str]:
    """Keras 2 and 3 nest them differently, but both name an input as [layer, call, output]."""
    if isinstance(item, dict):
        item = list(item.values())
    if not isinstance(item, list):
        return []
    if [type(part) for part in item[:3]] == [str, int, int]:
        return [item[0]]
    return [name for part in item for name in _inbound(part)]
