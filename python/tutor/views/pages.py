"""HTML from the templates in templates/. Whatever is put into one is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tutor.text import printable
from tutor.views.files import replacing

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
    with replacing(path) as file:
        file.write(html)
