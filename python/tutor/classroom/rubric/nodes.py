"""YAML that remembers where each part stood, so that a mistake is named with its place.

Values stay text until asked for as a number, so exercise 3.10 is not taken for 3.1.
"""

import difflib
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NoReturn

import yaml

from tutor.errors import TutorError
from tutor.text import printable

MAX_PARTS = 100_000
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class YamlNode:
    file: str
    raw: yaml.Node

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.raw.start_mark.line + 1}"

    def fail(self, message: str) -> NoReturn:
        _fail(self.file, self.raw.start_mark, message)

    @property
    def is_empty(self) -> bool:
        return self.raw.tag.endswith(":null")

    @property
    def is_list(self) -> bool:
        return isinstance(self.raw, yaml.SequenceNode)

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.raw, yaml.MappingNode)

    def text(self) -> str:
        if not isinstance(self.raw, yaml.ScalarNode) or self.is_empty:
            self._expected("text")
        return self.raw.value.strip()

    def number(self) -> float:
        try:
            number = float(self.raw.value)
        except (TypeError, ValueError):
            number = math.nan
        if not math.isfinite(number):
            self._expected("a number, such as 3, 0.5 or 1e-3")
        return number

    def amount(self) -> float:
        if self.number() < 0:
            self._expected("a number that is not negative")
        return self.number()

    def truth(self) -> bool:
        if str(self.raw.value).lower() not in _TRUTHS:
            self._expected("true or false")
        return _TRUTHS[self.raw.value.lower()]

    def choice(self, choices: Collection[str], what: str) -> str:
        text = self.text()
        if text not in choices:
            close = difflib.get_close_matches(text.lower(), choices, n=1)
            advice = f"Did you mean '{close[0]}'?" if close else f"Use {', '.join(choices)}."
            self.fail(f"'{text}' is not {what}. {advice}")
        return text

    def items(self) -> list["YamlNode"]:
        """A list's items. A lone value stands for a list of one."""
        if self.is_empty or self.raw.value == []:
            self._expected("at least one entry")
        return [YamlNode(self.file, item) for item in self.raw.value] if self.is_list else [self]

    def texts(self) -> list[str]:
        return [item.text() for item in self.items()]

    def pair(self) -> tuple[str, str]:
        if not self.is_list or len(self.raw.value) != 2:
            self._expected("two names, as in [a, b]")
        first, second = self.texts()
        return first, second

    def entries(self) -> list[tuple["YamlNode", "YamlNode"]]:
        """A mapping's keys and values. Its own win over those merged in with `<<`."""
        if not self.is_mapping:
            self._expected("keys with values, as in 'key: value'")
        merged: dict[str, tuple[YamlNode, YamlNode]] = {}
        own: dict[str, tuple[YamlNode, YamlNode]] = {}
        for raw_key, raw_value in self.raw.value:
            key, value = YamlNode(self.file, raw_key), YamlNode(self.file, raw_value)
            if key.text() == "<<":
                merged |= {k.text(): (k, v) for item in value.items() for k, v in item.entries()}
            elif key.text() in own:
                key.fail(f"'{key.text()}' stands here a second time. Remove or rename one.")
            else:
                own[key.text()] = key, value
        return list((merged | own).values())

    def fields(self, allowed: Collection[str], of: str) -> dict[str, "YamlNode"]:
        return {key.choice(allowed, f"a key of {of}"): value for key, value in self.entries()}

    def _expected(self, what: str) -> NoReturn:
        if self.is_empty or self.raw.value == []:
            found = "nothing"
        elif self.is_list or self.is_mapping:
            found = "a list" if self.is_list else "keys with values"
        else:
            found = f"'{self.raw.value[:60]}'"
        self.fail(f"expected {what}, but found {found}.")


def parse_yaml(text: str, file: str) -> YamlNode:
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        if root is None:
            raise TutorError(f"{printable(file)} is empty. A rubric starts with 'version: 2'.")
        for number, _ in enumerate(_parts(root)):  # aliases can repeat a part without end
            if number > MAX_PARTS:
                _fail(file, root.start_mark, f"a rubric has at most {MAX_PARTS:,} parts.")
    except yaml.MarkedYAMLError as error:
        start = error.context_mark
        context = f" ({error.context}, from line {start.line + 1})" if start else ""
        advice = "Indent with spaces, and quote text that holds ': ' or starts with '*'."
        _fail(file, error.problem_mark, f"this is not YAML: {error.problem}{context}. {advice}")
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position)
        column = error.position - text.rfind("\n", 0, error.position) - 1
        _fail(file, yaml.Mark(file, 0, line, column, None, 0), "remove this control character.")
    except RecursionError:
        raise TutorError(f"{printable(file)} nests too deeply, or contains itself.") from None
    return YamlNode(file, root)


def _parts(node: yaml.Node, depth: int = 0) -> Iterator[yaml.Node]:
    if depth > 50:
        raise RecursionError
    yield node
    if isinstance(node, yaml.CollectionNode):
        for item in node.value:
            for child in item if isinstance(item, tuple) else [item]:
                yield from _parts(child, depth + 1)


def _fail(file: str, mark: object, message: str) -> NoReturn:
    place = (
        f", line {mark.line + 1}, column {mark.column + 1}" if isinstance(mark, yaml.Mark) else ""
    )
    raise TutorError(printable(f"{file}{place}: {message}")) from None
