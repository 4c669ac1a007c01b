"""The description of a model that Keras's callback logs, as ops: one for each layer."""

import json
from typing import Any

from tutor.checks.compare.graphs.ops import Edge, Op
from tutor.errors import TutorError

OUTPUT = "the model's output"
_IGNORED = {"name", "module", "registered_name", "shared_object_id"}


def ops_of(model: dict[str, Any]) -> list[Op]:
    ops: list[Op] = []
    try:
        _add_model(model, "", [], ops)
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise TutorError(
            "A Keras model is described in a form that cannot be compared. Compare without the "
            "graph, or log it with tf.summary.graph()."
        ) from None
    return ops if any(not op.is_joint for op in ops) else []  # a subclassed model lists no layers


def _add_model(model: dict[str, Any], outer: str, given: list[Edge], ops: list[Op]) -> Op:
    """Gives an op that stands for the model's outputs."""
    config = model["config"]
    if isinstance(config, list):  # an early Sequential
        config = {"layers": config}
    scope = f"{outer}{config.get('name', 'model')}/"
    layers = config.get("layers", [])
    own = {
        _name(layer): Op(f"{scope}{_name(layer)}/", str(layer["class_name"])) for layer in layers
    }
    fed: list[Edge] = []
    _take_edges(config.get("input_layers"), own, fed)
    for number, edge in enumerate(fed, 1):
        if len(fed) > 1:
            edge.source.settings["input number"] = str(number)
        edge.source.inputs += given
    previous = [] if fed else given  # in a Sequential, each layer takes the one before it
    for layer in layers:
        op = own[_name(layer)]
        if "inbound_nodes" not in layer:
            op.inputs += previous
        arguments = _take_edges(layer.get("inbound_nodes", []), own, op.inputs)
        if "layers" in layer["config"]:
            op.inputs, op.is_joint = [Edge(_add_model(layer, scope, op.inputs, ops))], True
        else:
            op.settings |= {k: _show(v) for k, v in layer["config"].items() if k not in _IGNORED}
            op.settings["arguments"] = _show(arguments)
        ops.append(op)
        previous = [Edge(op)]
    outputs: list[Edge] = []
    _take_edges(config.get("output_layers"), own, outputs)
    ops.append(Op(scope, OUTPUT, inputs=outputs or previous, is_joint=True))
    return ops[-1]


def _name(layer: dict[str, Any]) -> str:
    return layer.get("name") or layer["config"]["name"]


def _take_edges(item: Any, layers: dict[str, Op], edges: list[Edge]) -> Any:
    """Moves each [layer, call, output] to `edges`. Gives the rest, such as the 2 of `x * 2`."""
    if isinstance(item, dict):
        if item.get("class_name") == "__keras_tensor__":
            return _take_edges(item["config"]["keras_history"], layers, edges)
        return [rest for k, v in sorted(item.items()) for rest in _named(k, v, layers, edges)]
    if not isinstance(item, list):
        return [item]
    if [type(part) for part in item[:3]] == [str, int, int] and item[0] in layers:
        call = item[1] if not layers[item[0]].is_joint else 0
        edges.append(Edge(layers[item[0]], f"{item[2]}" + f" of call {call}" * bool(call)))
        item = item[3:]
    return [rest for part in item for rest in _take_edges(part, layers, edges)]


def _named(name: str, item: Any, layers: dict[str, Op], edges: list[Edge]) -> list[Any]:
    return [{name: rest}] if (rest := _take_edges(item, layers, edges)) else []


def _show(value: Any) -> str:
    """`{"class_name": "L2", "config": {"l2": 0.01}}` is shown as `L2(l2=0.01)`."""
    if isinstance(value, list):
        return f"[{', '.join(map(_show, value))}]"
    if not isinstance(value, dict):
        return value if isinstance(value, str) else json.dumps(value)
    kind, config = value.get("class_name"), value.get("config")
    if kind and isinstance(config, dict):
        is_dtype = "Policy" in kind  # whose name is the dtype
        return _show(config.get("name")) if is_dtype else f"{kind}{_show(config)}"
    parts = [f"{k}={_show(v)}" for k, v in sorted(value.items()) if k not in _IGNORED]
    return f"({', '.join(parts)})"
