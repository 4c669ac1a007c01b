"""Measures each node's time and memory, for "Color by: compute time" in the Graphs tab.

Only a TensorFlow 1 session reports these. It runs the logged graph on the step's real batch, with
copies of the variables and without the writer, so measuring cannot alter the training or the log.
"""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf
from tensorflow.core.framework.graph_pb2 import GraphDef

v1 = tf.compat.v1


class Stopwatch:
    def __init__(self, tidy: GraphDef, function: Any, variables: Sequence[tf.Variable]) -> None:
        nodes = [node for node in tidy.node if node.op != "WriteSummary"]
        library = function.graph.as_graph_def().library
        self._variables = variables
        with tf.Graph().as_default() as graph:
            tf.import_graph_def(
                GraphDef(node=nodes, library=library, versions=tidy.versions), name=""
            )
            ops = [graph.get_operation_by_name(node.name) for node in nodes]
            self._arguments = [op.outputs[0] for op in ops if op.type == "Placeholder"]
            self._targets = [op for op in ops if op.type not in ("Placeholder", "Const")]
            self._values = [v1.placeholder(each.dtype, each.shape) for each in variables]
            self._copy = [
                tf.raw_ops.AssignVariableOp(
                    resource=graph.get_tensor_by_name(each.name), value=value
                )
                for each, value in zip(variables, self._values, strict=True)
            ]
        # Optimizers would merge and rename nodes, and TensorBoard matches the times by name.
        config = v1.ConfigProto(allow_soft_placement=True, inter_op_parallelism_threads=-1)
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = v1.OptimizerOptions.L0
        self._session = v1.Session(graph=graph, config=config)
        self._warm = False

    def measure(self, arguments: Sequence[tf.Tensor]) -> bytes:
        """A serialized RunMetadata for one step."""
        values = [variable.numpy() for variable in self._variables]
        self._session.run(self._copy, dict(zip(self._values, values, strict=True)))
        # Without dropout nothing uses the step, the last argument.
        feed = dict(zip(self._arguments, [each.numpy() for each in arguments], strict=False))
        if not self._warm:  # the first run compiles, which is not what a step costs
            self._session.run(self._targets, feed)
            self._warm = True
        metadata = v1.RunMetadata()
        options = v1.RunOptions(trace_level=v1.RunOptions.FULL_TRACE)
        self._session.run(self._targets, feed, options, metadata)
        return metadata.SerializeToString()

    def close(self) -> None:
        self._session.close()
