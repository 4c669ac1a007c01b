"""The reader's human language, and the messages that a student must act on, said in it.

The gettext catalogues in `notebooks/locales` hold the translations, with the English as the key.

`say` is for a text that only people read. `phrase` is for one that programs read too, such as a
finding's fix: it stays English in JSON, in reports and in comparisons, until `shown` is asked.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from tutor import bundled
from tutor.errors import TutorError

LOCALES = {"ko": "한국어", "ru": "Русский", "es": "Español"}

_locale: str | None = None  # None is English


def set_locale(locale: str | None) -> None:
    """Choose the language of this session's verdicts, hints and findings: "ko", "ru" or "es".

    A translated lesson calls it in its set-up. `None` goes back to English.
    """
    global _locale
    catalogue(locale)
    _locale = locale


def current_locale() -> str | None:
    return _locale


@contextmanager
def speaking(locale: str | None) -> Iterator[None]:
    before = _locale
    set_locale(locale)
    try:
        yield
    finally:
        set_locale(before)


def say(english: str, /, **values: object) -> str:
    """As `english.format(**values)`. `tools/translations.py` finds each call, so give a literal."""
    return translated(english).format(**{name: shown(value) for name, value in values.items()})


def later(english: str) -> str:
    """Marks a text in a table. `say`, `phrase` or `translated` must get it when it is used."""
    return english


def translated(english: str) -> str:
    """A text that the catalogue lacks, such as an instructor's own hint, stays as it is."""
    return catalogue(_locale).get(english, english)


class _Phrase(str):
    """An English text that carries its translation. Adding to it, or cutting it, loses that."""

    translation: str


def phrase(english: str, /, **values: object) -> str:
    """As `say`, but the result is the English. Give a literal, or a text from `later`."""
    return paired(english.format(**values), say(english, **values))


def paired(english: str, translation: str) -> str:
    """A phrase whose translation is built in another way, such as one without a plural."""
    if _locale is None:
        return english
    text = _Phrase(english)
    text.translation = translation
    return text


def joined(phrases: Iterable[str], joint: str) -> str:
    """One phrase from several."""
    phrases = list(phrases)
    return paired(joint.join(phrases), joint.join(map(shown, phrases)))


def sentences(*phrases: str) -> str:
    """Whole sentences, one after the other. Empty ones are left out."""
    return joined(filter(None, phrases), " ")


def shown(value: Any) -> Any:
    """The translation of a phrase. Anything else stays as it is."""
    return value.translation if isinstance(value, _Phrase) else value


def catalogue(locale: str | None) -> dict[str, str]:
    if locale is None:
        return {}
    if str(locale) not in LOCALES:
        raise TutorError(
            f"There is no translation {locale!r}. Choose {', '.join(LOCALES)}, "
            "or leave out the locale for English."
        )
    return _read(bundled.NOTEBOOKS / "locales" / f"{locale}.po")


@cache
def _read(path: Path) -> dict[str, str]:
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        messages = read_po(file)
    return {str(m.id): str(m.string) for m in messages if m.id and m.string and not m.fuzzy}
