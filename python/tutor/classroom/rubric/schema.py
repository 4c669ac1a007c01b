"""The base of a rubric's models, the types of their keys, and the message for a mistake."""

import difflib
import inspect
import math
from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)

from tutor.classroom.rubric.yaml_text import EMPTY, error_at, find_mark
from tutor.errors import TutorError
from tutor.text import printable

TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_MAPPING = "keys with values, as in 'key: value'"


class Mistake(ValueError):
    """Raised by a validator. `path` leads from the value that it got to the one at fault."""

    def __init__(self, message: str, *path: str | int, in_key: bool = False) -> None:
        super().__init__(printable(message))
        self.path, self.in_key = path, in_key


def explain(failure: ValidationError, text: str, file: str) -> TutorError:
    """The first mistake in the YAML `text`, with its line and column."""
    error = failure.errors(include_url=False)[0]
    mistake = error.get("ctx", {}).get("error")
    if not isinstance(mistake, Mistake):  # pydantic itself refuses only what is not a dict
        mistake = expected(_MAPPING, error["input"])
    in_key = mistake.in_key or error["loc"][-1:] == ("[key]",)
    mark = find_mark(text, [*error["loc"], *mistake.path], of_key=in_key)
    return error_at(file, mark, str(mistake))


def expected(what: str, value: Any) -> Mistake:
    if value in (EMPTY, [], {}):
        found = "nothing"
    elif isinstance(value, str):
        found = f"'{value[:60]}'"
    else:
        found = "a list" if isinstance(value, list) else "keys with values"
    return Mistake(f"expected {what}, but found {found}.")


def unknown(word: str, choices: Collection[str], what: str) -> str:
    close = difflib.get_close_matches(word.lower(), choices, n=1)
    advice = f"Did you mean '{close[0]}'?" if close else f"Use {', '.join(choices)}."
    return f"'{word}' is not {what}. {advice}"


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        raise expected("text", value)
    return value.strip()


def as_prose(value: Any) -> str:
    return "" if value is EMPTY else " ".join(as_text(value).split())


def as_number(value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise expected("a number, such as 3, 0.5 or 1e-3", value)
    return number


def as_amount(value: Any) -> float:
    if as_number(value) < 0:
        raise expected("a number that is not negative", value)
    return as_number(value)


def as_truth(value: Any) -> bool:
    if str(value).lower() not in TRUTHS:
        raise expected("true or false", value)
    return TRUTHS[value.lower()]


def as_list(value: Any) -> list[Any]:
    """A lone value stands for a list of one."""
    if value in (EMPTY, [], {}):
        raise expected("at least one entry", value)
    return value if isinstance(value, list) else [value]


def as_pair(value: Any) -> list[Any]:
    if not isinstance(value, list) or len(value) != 2:
        raise expected("two names, as in [a, b]", value)
    return value


def as_mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise expected(_MAPPING, value)
    return value


def one_of(choices: Collection[str], what: str) -> PlainValidator:
    def as_choice(value: Any) -> str:
        if (word := as_text(value)) not in choices:
            raise Mistake(unknown(word, choices, what))
        return word

    return PlainValidator(as_choice)


T = TypeVar("T")
Text = Annotated[str, PlainValidator(as_text)]
Prose = Annotated[str, PlainValidator(as_prose)]  # on one line, and perhaps empty
Number = Annotated[float, PlainValidator(as_number)]
Amount = Annotated[float, PlainValidator(as_amount)]
Truth = Annotated[bool, PlainValidator(as_truth)]
Pair = Annotated[tuple[Text, Text], BeforeValidator(as_pair)]
Several = Annotated[tuple[T, ...], BeforeValidator(as_list)]
MayBeEmpty = Annotated[T, BeforeValidator(lambda value: {} if value is EMPTY else value)]


class Model(BaseModel):
    """A mapping in a rubric. Each field is one of its keys, unless the field is excluded."""

    # A model's validator is built when a rubric first needs it.
    model_config = ConfigDict(frozen=True, defer_build=True, arbitrary_types_allowed=True)

    called: ClassVar[str]  # as in "'x' is not a key of an exercise"
    key_order: tuple[str, ...] = Field((), exclude=True)  # a check is described in this order

    @classmethod
    def known_keys(cls) -> list[str]:
        """Its own come first, and then those that it inherits."""
        own = inspect.get_annotations(cls)
        fields = sorted(cls.model_fields.items(), key=lambda field: field[0] not in own)
        return [field.alias or name for name, field in fields if not field.exclude]

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> dict[str, Any]:
        known = cls.known_keys()
        for key in as_mapping(data):
            if key not in known:
                raise Mistake(unknown(key, known, f"a key of {cls.called}"), key, in_key=True)
        return data | {"key_order": tuple(data)}

    @property
    def written(self) -> dict[str, Any]:
        """The keys that the rubric gives, in its order, with their typed values."""
        names = {field.alias: name for name, field in type(self).model_fields.items()}
        return {key: getattr(self, names.get(key, key)) for key in self.key_order}

    def with_keys(self, **values: Any) -> Self:
        """A copy with these keys added or changed."""
        return self.model_copy(update=values | {"key_order": tuple(self.written | values)})
