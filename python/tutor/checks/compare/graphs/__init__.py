"""Compare what the graphs of two runs compute."""

import json
from dataclasses import dataclass, field
from typing import Any

from tensorboard.compat.proto.config_pb2 import RunMetadata

from tutor.checks.compare.graphs import from_graph_def, from_keras
from tutor.checks.compare.graphs.contrast import contrast
from tutor.checks.compare.graphs.matching import first_mismatch
from tutor.checks.compare.graphs.ops import RECORDED_BY_SOME, Op
from tutor.checks.compare.options import GRAPH
from tutor.checks.compare.result import Difference
from tutor.checks.compare.set_ups import layer_difference
from tutor.checks.compare.sides import A, B
from tutor.logs import Graph, Run
from tutor.logs.graphs import graph_defs

_FORMS = {"keras": "a Keras model's layers", "trace": "a trace", "graph_def": "a graph of ops"}


@dataclass
class Computations:
    """What comparing the graphs found, over all runs."""

    differences: list[Difference] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    ops: int = 0  # A's, in the graphs that were compared

    def add(self, a: Run, b: Run) -> None:
        """Finds the first op that differs in each graph that both runs have."""
        if not (a.graphs and b.graphs) or not all(g.readable for g in a.graphs + b.graphs):
            return  # every comparison reports these
        left, right = _graphs(a), _graphs(b)
        pairs = [(left.pop(key), right.pop(key)) for key in list(left) if key in right]
        for key in list(left):  # a trace's name is a name too
            if other := next((other for other in right if other[0] == key[0]), None):
                pairs.append((left.pop(key), right.pop(other)))
        for ops_a, ops_b in pairs:
            self.ops += sum(not op.is_joint for op in ops_a)
            if mismatch := first_mismatch(ops_a, ops_b):
                message, *has = layer_difference(a, b) or contrast(*mismatch)
                self.differences.append(
                    Difference("graph-differs", message, a.name, GRAPH, None, *has)
                )
            else:
                self.notes += [note for note in _blind_spots(ops_a) if note not in self.notes]
        for side, graphs in ((A, left), (B, right)):
            for form, tag in graphs:
                message = f"only {side} has {_FORMS[form]}" + f" called '{tag}'" * (form == "trace")
                self.differences.append(Difference("graph-missing", message, a.name, GRAPH))


def compare_computations(runs: list[tuple[Run, Run]]) -> Computations:
    found = Computations()
    for a, b in runs:
        found.add(a, b)
    return found


def _graphs(run: Run) -> dict[tuple[str, str], list[Op]]:
    """By form and tag, the layers first, as they are easiest to read. Empty ones are left out."""
    graphs: dict[tuple[str, str], list[Op]] = {}
    for graph in sorted(run.graphs, key=lambda g: (g.form != "keras", g.form == "meta_graph")):
        is_whole = graph.form in ("graph_def", "meta_graph")  # the latter repeats the former
        key = ("graph_def", "") if is_whole else (graph.form, graph.tag)
        if key not in graphs and graph.nodes:
            graphs[key] = _ops(graph)
    return graphs


def _ops(graph: Graph) -> list[Op]:
    if graph.form == "keras":
        return from_keras.ops_of(json.loads(graph.data))
    parts = _traced(graph.data) if graph.form == "trace" else graph_defs(graph.form, graph.data)
    return [op for part in parts for op in from_graph_def.ops_of(part)]


def _traced(data: bytes) -> list[Any]:
    """The functions of a trace, as they were before TensorFlow optimised them."""
    functions: list[Any] = []
    eager_ops: list[Any] = []
    for part in RunMetadata.FromString(data).function_graphs:
        graph = part.pre_optimization_graph
        later = {node.name: node.attr for node in part.post_optimization_graph.node}
        for node in graph.node:  # only the optimised graph knows the shapes of the variables
            if node.op == "_Arg" and "_handle_shapes" in later.get(node.name, ()):
                node.attr["_handle_shapes"].CopyFrom(later[node.name]["_handle_shapes"])
        # A trace also catches each op that ran eagerly meanwhile, as a function of that one op.
        is_function = sum(node.op not in ("_Arg", "_Retval") for node in graph.node) > 1
        (functions if is_function else eager_ops).append(graph)
    return functions or eager_ops


def _blind_spots(ops: list[Op]) -> list[str]:
    """What two equal graphs leave open."""
    notes = []
    if any(op.type == from_keras.OUTPUT for op in ops):
        notes.append(
            "Keras's graph holds only layers. The loss and the optimizer were not compared."
        )
    captured = [op for op in ops if op.type in ("Placeholder", "_Arg") and not op.is_input]
    if any("resource" not in op.settings.values() for op in captured):
        notes.append("The graphs use tensors from outside, whose values were not compared.")
    if any("PyFunc" in op.type for op in ops):
        notes.append(
            "The graphs call R or Python code, which they do not hold. It was not compared."
        )
    reads = [op for op in ops if op.type == "ReadVariableOp"]
    reads += [edge.source for op in reads for edge in op.inputs if edge.source.type == "_Arg"]
    if reads and not any(op.settings.keys() & RECORDED_BY_SOME for op in reads):
        notes.append(
            "The graphs do not both record the shapes of their variables, so those were not "
            "compared. tf.summary.graph(concrete_function.graph) records them."
        )
    return notes
