"""Results in a form that reticulate carries into R unharmed.

It would wrap an integer past 2^31, and it cannot carry a NUL or an undecodable file name.
"""

from collections.abc import Sequence
from typing import Any

from tutor.api import validate
from tutor.checks.compare import Difference
from tutor.views import tables

_NUMBERS = {"step", "wall_time", "left", "right", "count", "width", "height"}
_DIFFERENCE_FIELDS = ("code", "run", "tag", "step", "a", "b", "message")


def validate_logs(a: str | None, b: str | None, **options: Any) -> dict[str, Any]:
    result = validate.validate_logs(a, b, **options)
    first: list[Difference] = [result.first_divergence] if result.first_divergence else []
    return {
        "ok": result.ok,
        "identical": result.identical,
        "first_divergence": _table(first, _DIFFERENCE_FIELDS),
        "differences": _table(result.differences, _DIFFERENCE_FIELDS),
        "causes": _table(result.causes, ("code", "message", "fix")),
        "notes": [_text(note) for note in result.notes],
        "compared": {name: float(number) for name, number in result.compared.items()},
        "text": str(result),
    }


def read_log(path: str, kind: str) -> dict[str, Any]:
    log = tables.load_for_table(path, kind)
    numbers = _NUMBERS | {"value"} if kind == "scalar" else _NUMBERS
    columns = tables.columns(log, kind)
    return {
        "warnings": tables.damage_warnings(log),
        "columns": {name: _column(name, values, numbers) for name, values in columns.items()},
    }


def _table(items: Sequence[Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: _column(name, [getattr(i, name) for i in items], _NUMBERS) for name in names}


def _column(name: str, values: list, numbers: set[str]) -> dict[str, Any]:
    missing = [index for index, value in enumerate(values, 1) if value is None]
    if name == "encoded":
        return {"type": "raw", "values": [bytearray(value) for value in values]}
    if name in numbers:
        doubles = [0.0 if value is None else float(value) for value in values]
        return {"type": "double", "values": doubles, "missing": missing}
    texts = ["" if value is None else _text(str(value)) for value in values]
    return {"type": "character", "values": texts, "missing": missing}


def _text(text: str) -> str:
    return text.replace("\0", "\\x00").encode(errors="backslashreplace").decode()
