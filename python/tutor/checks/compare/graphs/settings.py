"""A node's dtypes, shapes, attributes and constant, as texts that are equal if the values are."""

import hashlib
import re
from typing import Any

from tensorboard.compat.proto.types_pb2 import DataType

from tutor.checks.compare.graphs.ops import SHAPES, VARIABLE_SHAPE, Op
from tutor.checks.compare.pairing import unnumbered
from tutor.checks.compare.values import show_number
from tutor.logs.tensors import to_array

# These hold made-up names, or hints about the computer. So do all that start with "_".
_IGNORED = {
    *("shared_name", "container", "debug_name", "frame_name", "tensor_name", "token", "metadata"),
    *("config", "config_proto", "executor_type", "allowed_devices"),
    *("grad_a", "grad_b", "grad_x", "grad_y"),
}
_RENAMED = {
    "_output_shapes": SHAPES,
    "_handle_shapes": VARIABLE_SHAPE,
    "_XlaMustCompile": "jit_compile",
}
_TAKES_NAMES = re.compile("Assert|Summary|Save|Restore")
_MOST_SHOWN = 6  # of a constant's elements


def settings_of(node: Any) -> dict[str, str]:
    settings = {
        _RENAMED.get(name, name): _show(value)
        for name, value in sorted(node.attr.items())
        if name in _RENAMED or not (name.startswith("_") or name in _IGNORED)
    }
    if node.op == "_Arg":
        settings.pop("index", None)
    if settings.get("jit_compile") == "false":
        del settings["jit_compile"]
    return settings


def forget_names(ops: list[Op]) -> None:
    """A text that only labels a summary, a checkpoint or an error may quote a made-up name."""
    uses: dict[Op, set[str]] = {}
    for op in ops:
        for edge in op.inputs:
            uses.setdefault(edge.source, set()).add(op.type)
    for op in ops:
        if op.settings.get("dtype") == "string" and "value" in op.settings:
            value = re.sub("_temp_[0-9a-f]{32}", "_temp", op.settings["value"])  # a Saver's folder
            is_label = all(_TAKES_NAMES.search(use) for use in uses.get(op, ()))
            is_folder = "CreateSummaryFileWriter" in uses.get(op, ())
            op.settings["value"] = "" if is_folder else unnumbered(value) if is_label else value


def _show(value: Any) -> str:
    kind = value.WhichOneof("value")
    if kind != "list":
        return _show_item(kind, getattr(value, kind)) if kind else "none"
    items = [_show_item(f.name, item) for f, items in value.list.ListFields() for item in items]
    return items[0] if len(items) == len(value.list.shape) == 1 else f"[{', '.join(items)}]"


def _show_item(kind: str, item: Any) -> str:
    match kind:
        case "type":
            return _dtype(item)
        case "shape":
            sizes = ", ".join("?" if dim.size < 0 else str(dim.size) for dim in item.dim)
            return "unknown" if item.unknown_rank else f"[{sizes}]"
        case "tensor":
            return _tensor(item)
        case "func":
            return "a function"  # its body is compared, and its name is not
    return _plain(item)


def _plain(item: Any) -> str:
    if isinstance(item, bytes):
        return repr(item.decode(errors="surrogateescape"))
    return str(item).lower() if isinstance(item, bool | str) else show_number(item)


def _dtype(number: int) -> str:
    name = DataType.Name(number)[3:].lower() if number in DataType.values() else f"type {number}"
    return {"float": "float32", "double": "float64", "half": "float16"}.get(name, name)


def _tensor(tensor: Any) -> str:
    """One value has several encodings. Past a few numbers, a checksum stands for the rest."""
    shape = _show_item("shape", tensor.tensor_shape)
    try:
        array = to_array(tensor)
    except ValueError:
        return f"of shape {shape} (checksum {_checksum(tensor.SerializeToString())})"
    shown = array.size if array.dtype == object else _MOST_SHOWN
    items = ", ".join(map(_plain, array.reshape(-1)[:shown].tolist()))
    if array.size > shown:
        return f"[{items}, ...] of shape {shape} (checksum {_checksum(array.tobytes())})"
    return items if array.ndim == 0 else f"[{items}]" + f" of shape {shape}" * (array.ndim > 1)


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
