"""Read YAML as lists, dicts and text, and find the line on which a part of it stands.

Values stay text until a key gives them a type, so exercise 3.10 is not taken for 3.1.
"""

from collections.abc import Iterable
from typing import Any

import yaml

from tutor.errors import TutorError
from tutor.text import printable

MAX_PARTS = 100_000
MAX_DEPTH = 50
EMPTY = object()  # what a key with no value has. It is not None, which means that there is no key.


class _BadYaml(Exception):
    """Its arguments are a yaml.Mark and a message."""


def read_yaml(text: str, file: str) -> Any:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        if root is None:
            raise TutorError(f"{printable(file)} is empty. A rubric starts with 'version: 2'.")
        _check_size(root)
        return _data(root)
    except _BadYaml as error:
        mark, message = error.args
    except yaml.MarkedYAMLError as error:
        mark, start = error.problem_mark, error.context_mark
        context = f" ({error.context}, from line {start.line + 1})" if start else ""
        advice = "Indent with spaces, and quote text that holds ': ' or starts with '*'."
        message = f"this is not YAML: {error.problem}{context}. {advice}"
    except yaml.reader.ReaderError as error:
        lines = text[: error.position].split("\n")
        mark = yaml.Mark(file, 0, len(lines) - 1, len(lines[-1]), None, 0)
        message = "remove this control character."
    except RecursionError:
        raise TutorError(f"{printable(file)} nests too deeply, or contains itself.") from None
    raise error_at(file, mark, message)


def error_at(file: str, mark: Any, message: str) -> TutorError:
    place = f"{file}, line {mark.line + 1}, column {mark.column + 1}"
    return TutorError(printable(f"{place}: {message}"))


def find_mark(text: str, path: Iterable[str | int], *, of_key: bool = False) -> Any:
    """Where the value starts to which these keys and indices lead, or else its key."""
    value: Any = yaml.compose(text, yaml.SafeLoader)
    key = value
    for step in path:
        if isinstance(value, yaml.SequenceNode) and isinstance(step, int):
            key = value = value.value[step]
        elif isinstance(value, yaml.MappingNode) and isinstance(step, str):
            key, value = _entries(value).get(step, (key, value))
    return key.start_mark if of_key else value.start_mark


def _check_size(root: yaml.Node) -> None:
    """Aliases can repeat a part without end."""
    waiting = [(root, 0)]
    for _ in range(MAX_PARTS + 1):
        node, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, yaml.SequenceNode):
            waiting += [(item, depth + 1) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            waiting += [(part, depth + 1) for pair in node.value for part in pair]
        if not waiting:
            return
        if len(waiting) > MAX_PARTS:
            break
    raise _BadYaml(root.start_mark, f"a rubric has at most {MAX_PARTS:,} parts.")


def _data(node: yaml.Node) -> Any:
    if isinstance(node, yaml.SequenceNode):
        return [_data(item) for item in node.value]
    if isinstance(node, yaml.MappingNode):
        return {name: _data(value) for name, (_, value) in _entries(node).items()}
    return EMPTY if node.tag.endswith(":null") else node.value


def _entries(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    """A mapping's keys and values by name. Its own win over those merged in with `<<`."""
    merged, own = {}, {}
    for key, value in node.value:
        if not isinstance(name := _data(key), str):
            raise _BadYaml(key.start_mark, "a key must be text. Put quotes around this one.")
        name = name.strip()
        if name in own:
            message = f"'{name}' stands here a second time. Remove or rename one."
            raise _BadYaml(key.start_mark, message)
        if name != "<<":
            own[name] = key, value
            continue
        sources = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if not value.value or not all(isinstance(each, yaml.MappingNode) for each in sources):
            raise _BadYaml(value.start_mark, "'<<' takes keys with values, as in '<<: *name'.")
        for source in sources:
            merged.update(_entries(source))
    return merged | own
