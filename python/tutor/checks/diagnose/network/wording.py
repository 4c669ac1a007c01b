"""What a rule has seen, and how that becomes the sentences in messages.toml."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from numbers import Real
from string import Formatter
from typing import Any

from tutor.checks.diagnose.findings import Severity
from tutor.checks.diagnose.network.curves import Curve
from tutor.checks.diagnose.network.layers import Tensor
from tutor.locales import paired, phrase, sentences, shown, translated
from tutor.logs.set_up import Language
from tutor.text import some


class Observation:
    """`name`, `about` and `fix` choose the sentences. The facts fill them in, beside `curve`."""

    def __init__(self, name: str, *shown_by: Curve | Tensor | None, **facts: Any) -> None:
        self.name = name
        self.shown_by = [source for source in shown_by if source is not None]
        self.facts: dict[str, Any] = facts | {"curve": next(iter(self.shown_by), None)}
        self.step: int | None = facts.get("step")
        self.layer: str | None = facts.get("layer") or None
        self.severity: Severity = facts.get("severity", "warning")

    def sentences(self, language: Language) -> tuple[str, str]:
        """The message and the fix."""
        entry, about = messages()[self.name], self.facts.get("about")
        keys = f"message-{about}" if about else "message", self.facts.get("fix", "fix")
        message, fix = (self._filled(spelled(entry[key], language)) for key in keys)
        if others := self.facts.get("others"):
            also = phrase("The same goes for {layers}.", layers=some(others, 3))
            message = sentences(message, also)
        return message, fix

    def _filled(self, english: str) -> str:
        translation = _TranslatingFiller().format(translated(english), **self.facts)
        return paired(_Filler().format(english, **self.facts), translation)


Observations = Iterator[Observation]


@cache
def messages() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("messages.toml").read_text("utf-8"))


def spelled(text: str, language: Language) -> str:
    """A text of messages.toml for one programming language, as the catalogues have it."""
    return re.sub(r"<(.*?)\|(.*?)>", r"\2" if language == "R" else r"\1", " ".join(text.split()))


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return _FORMS[format_spec](value) if format_spec in _FORMS else format(value, format_spec)


class _TranslatingFiller(_Filler):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = shown(super().format_field(shown(value), format_spec))
        if isinstance(value, Real):  # in Spanish and Russian, 2,700 would be less than 3
            return text.replace(",", "\N{NO-BREAK SPACE}")
        return text


def _last(layer: str) -> str:
    # Translators: this and the next fill in {layer:last}, which is the subject of its sentence.
    return phrase("The layer '{name}'", name=layer) if layer else phrase("The model's output")


def _number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:#.3g}" if value else "0"


def _exact(value: float) -> str:
    return _number(value) if abs(value) >= 100 else f"{value:.3g}"


_FORMS = {
    "number": _number,  # 2.30, 254,078, 1.20e-07
    "exact": _exact,  # a setting or a label, as the user would write it: 0.001, 2
    "percent": lambda share: f"{share:.1%}".replace(".0%", "%"),
    "last": _last,
}
