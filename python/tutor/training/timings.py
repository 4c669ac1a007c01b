"""Measures each node's time and memory, for "Color by: compute time" in the Graphs tab.

Only a TensorFlow 1 session reports these. It runs the logged graph on the step's real batch, with
copies of the variables and without the writer, so measuring cannot alter the training or the log.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.core.framework.graph_pb2 import GraphDef

from tutor.quiet import without_notices
from tutor.training.graph import Tidy

v1 = tf.compat.v1
SOURCES = ("Placeholder", "VarHandleOp")  # they hold values, and compute nothing


class Stopwatch:
    def __init__(self, tidy: Tidy, function: Any) -> None:
        runnable, self._last = _box_by_box(tidy.graph, tidy.writing)
        runnable.library.CopyFrom(function.graph.as_graph_def().library)
        self._arguments = tidy.arguments
        self._timed = {node.name for node in tidy.graph.node if node.op not in SOURCES}
        self._copy, self._inputs = [], []
        with tf.Graph().as_default() as graph:
            tf.import_graph_def(runnable, name="")
            for name, source in tidy.captured.items():
                target = graph.get_tensor_by_name(f"{name}:0")
                if isinstance(source, tf.Variable):
                    handle, target = target, v1.placeholder(source.dtype, source.shape)
                    self._copy.append(tf.raw_ops.AssignVariableOp(resource=handle, value=target))
                self._inputs.append((target, source))
        # Optimizers would merge and rename nodes, and TensorBoard matches the times by name.
        config = v1.ConfigProto(allow_soft_placement=True, inter_op_parallelism_threads=-1)
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
        self._session = v1.Session(graph=graph, config=config)
        self._warm = False

    def measure(self, arguments: Sequence[Any]) -> bytes:
        """A serialized RunMetadata for one step."""
        feed = {target: source.numpy() for target, source in self._inputs}
        with without_notices():  # TensorFlow 2.20 prints one at a session's first run
            self._session.run(self._copy, feed)
        for name, value in zip(self._arguments, arguments, strict=True):
            if name:
                feed[f"{name}:0"] = np.asarray(value)
        if not self._warm:  # the first run compiles, which is not what a step costs
            self._session.run(self._last, feed)
            self._warm = True
        metadata = v1.RunMetadata()
        options = v1.RunOptions(trace_level=v1.RunOptions.FULL_TRACE)
        self._session.run(self._last, feed, options, metadata)
        for device in metadata.step_stats.dev_stats:
            for index in reversed(range(len(device.node_stats))):
                if device.node_stats[index].node_name not in self._timed:
                    del device.node_stats[index]
        return metadata.SerializeToString()

    def close(self) -> None:
        self._session.close()


def _box_by_box(tidy: GraphDef, writing: set[str]) -> tuple[GraphDef, str]:
    """The graph with each top-level scope waiting for the one before, and its last node.

    TensorBoard takes a box's time from its first start to its last end. Left to overlap, the boxes
    would all seem to take as long as the whole step.
    """
    graph = GraphDef(node=[n for n in tidy.node if n.op in SOURCES], versions=tidy.versions)
    work = [
        node
        for node in tidy.node
        if node.op not in SOURCES
        and (node.input[0] if node.op == "Identity" else node.name).partition(":")[0] not in writing
    ]
    done = graph.node.add(name="done", op="NoOp")
    for number, (_, box) in enumerate(groupby(work, lambda node: node.name.split("/")[0])):
        before, done = done, graph.node.add(name=f"done_{number}", op="NoOp")
        for node in box:
            graph.node.append(node)
            graph.node[-1].input.append(f"^{before.name}")
            done.input.append(f"^{node.name}")
    return graph, done.name
