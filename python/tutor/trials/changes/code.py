"""Spells a change as code, in Python and in R. The lines are in code.toml."""

import inspect
import json
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import keras

from tutor.text import some_quoted


class Code(NamedTuple):
    python: str
    r: str


def spell(name: str, **facts: Any) -> Code:
    """A fact that is `Code` differs between the languages."""
    entry, texts = _templates()[name], []
    comment = [f"# {entry['comment']}"] if "comment" in entry else []
    for language in Code._fields:
        own = {k: getattr(v, language) if isinstance(v, Code) else v for k, v in facts.items()}
        texts.append("\n".join(comment + entry.get(language, "").splitlines()).format(**own))
    return Code(*texts)


def joined(pieces: list[Code]) -> Code:
    return Code(*("\n".join(lines) for lines in zip(*pieces, strict=True)))


def names_of(layers: list[keras.Layer]) -> str:
    plural = "s" if len(layers) > 1 else ""
    return f"the layer{plural} {some_quoted([layer.name for layer in layers], len(layers))}"


def named_arrays(name: str, arrays: Any) -> Iterator[tuple[Code, Any]]:
    """How the user's program gets at each array in `x` or `y`."""
    if isinstance(arrays, Mapping):
        for key, array in arrays.items():
            yield Code(f"{name}[{value(key).python}]", f"{name}[[{value(key).r}]]"), array
    elif isinstance(arrays, list | tuple):
        for index, array in enumerate(arrays):
            yield Code(f"{name}[{index}]", f"{name}[[{index + 1}]]"), array
    else:
        yield Code(name, name), arrays


def constructor(module: str, thing: Any, changed: Mapping[str, Any]) -> Code:
    """The call that makes a layer or an optimizer. It names the plain settings that were set."""
    defaults = inspect.signature(type(thing)).parameters
    settings = {
        name: value(setting)
        for name, setting in (thing.get_config() | dict(changed)).items()
        if name in changed or (name in defaults and _is_set(name, setting, defaults[name].default))
    }
    python = ", ".join(f"{name}={setting.python}" for name, setting in settings.items())
    r = ", ".join(f"{name} = {setting.r}" for name, setting in settings.items())
    kind = type(thing).__name__
    return Code(f"keras.{module}.{kind}({python})", f"keras${module}${kind}({r})")


def value(plain: Any) -> Code:
    if isinstance(plain, bool):
        return Code(str(plain), str(plain).upper())
    if isinstance(plain, int):
        return Code(str(plain), f"{plain}L")
    if isinstance(plain, float):
        return Code(repr(float(f"{plain:.6g}")), f"{plain:.6g}")
    if isinstance(plain, list | tuple):
        return Code(str(list(plain)), f"list({', '.join(value(item).r for item in plain)})")
    text = json.dumps(plain, ensure_ascii=not plain.isprintable())
    return Code(text, text)


def _is_set(name: str, setting: Any, default: Any) -> bool:
    if name in ("name", "data_format") or setting is None or isinstance(setting, Mapping):
        return False
    return setting != default and setting != (default,)


@cache
def _templates() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("code.toml").read_text("utf-8"))
