"""The reader's human language, and the messages that a student must act on, said in it.

The gettext catalogues in `notebooks/locales` hold the translations, with the English as the key.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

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
    return translated(english).format(**values)


def later(english: str) -> str:
    """Marks a text in a table for translation. `say` or `translated` must get it when it is used."""
    return english


def translated(english: str) -> str:
    """A text that the catalogue lacks, such as an instructor's own hint, stays as it is."""
    return catalogue(_locale).get(english, english)


def catalogue(locale: str | None) -> dict[str, str]:
    if locale is None:
        return {}
    if str(locale) not in LOCALES:
        raise TutorError(
            f"There is no translation {locale!r}. Choose {', '.join(LOCALES)}, "
            "or leave out the locale for English."
        )
    return _read(locale)


@cache
def _read(locale: str) -> dict[str, str]:
    from babel.messages.pofile import read_po

    with (bundled.NOTEBOOKS / "locales" / f"{locale}.po").open("rb") as file:
        messages = read_po(file)
    return {str(m.id): str(m.string) for m in messages if m.id and m.string and not m.fuzzy}
