"""A TensorProto as a NumPy array. TensorBoard's own converter believes any shape it is told."""

import math
from typing import Any

import numpy as np

from tutor.logs import limits

_BFLOAT16, _STRING, _HALF = 14, 7, 19
# TensorFlow's number for a type: NumPy's type, and the field that lists its values.
_TYPES = {
    1: ("<f4", "float_val"),
    2: ("<f8", "double_val"),
    3: ("<i4", "int_val"),
    4: ("u1", "int_val"),
    5: ("<i2", "int_val"),
    6: ("i1", "int_val"),
    _STRING: ("O", "string_val"),
    9: ("<i8", "int64_val"),
    10: ("?", "bool_val"),
    _BFLOAT16: ("<u2", "half_val"),
    17: ("<u2", "int_val"),
    _HALF: ("<u2", "half_val"),
    22: ("<u4", "uint32_val"),
    23: ("<u8", "uint64_val"),
}


def to_array(tensor: Any) -> np.ndarray:
    """Raises ValueError for a tensor that contradicts itself or has an unknown type."""
    shape = [dim.size for dim in tensor.tensor_shape.dim]
    if tensor.dtype not in _TYPES or len(shape) > 32 or min(shape, default=0) < 0:
        raise ValueError("unknown type or shape")
    dtype, field = _TYPES[tensor.dtype]
    if content := tensor.tensor_content:
        array = np.frombuffer(content, dtype)
    else:
        array = _from_list(getattr(tensor, field)[:], dtype, math.prod(shape))
    if tensor.dtype == _HALF:
        array = array.view("<f2")
    elif tensor.dtype == _BFLOAT16:
        array = (array.astype("<u4") << 16).view("<f4")
    return array.reshape(shape)


def _from_list(items: list, dtype: str, size: int) -> np.ndarray:
    """A list that is too short repeats its last item, or zero."""
    if len(items) < size <= limits.REPEATED_ELEMENTS:
        items += (items[-1:] or [b"" if dtype == "O" else 0]) * (size - len(items))
    try:
        return np.array(items, dtype)
    except OverflowError as error:
        raise ValueError(error) from None
