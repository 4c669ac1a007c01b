"""HTML from the templates in templates/. Whatever is put into one is escaped."""

import os
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tutor.errors import TutorError
from tutor.text import printable

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    keep_trailing_newline=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["printable"] = printable


def render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


def save_page(path: Path, html: str) -> None:
    """An earlier page is replaced only by a whole new one."""
    is_stream = path.exists() and not path.is_file()  # such as a pipe
    target = path if is_stream else path.resolve()
    draft = path if is_stream else target.with_name(f".{os.getpid()}.html.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(html, encoding="utf-8", errors="backslashreplace")
        if not is_stream:
            draft.replace(target)
    except OSError as error:
        reason = f"'{printable(str(path))}' cannot be written: {error.strerror}"
        raise TutorError(f"{reason}. Choose another place.") from None
    finally:
        if not is_stream and os.path.exists(draft):
            draft.unlink()
