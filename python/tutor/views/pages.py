"""HTML from the templates in templates/. Whatever is put into one is escaped."""

import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tutor.text import printable
from tutor.views.files import IsOurs, begins_with, replacing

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


def page_with(mark: str) -> IsOurs:
    """Knows a page in our frame, page.html, by some text in its <head>."""
    frame = r'\s*<!DOCTYPE html>\s<html lang="en">\s<head>(?=.*"default-src \'none\';)'
    return begins_with(frame + "(?:(?!</head>).)*?" + re.escape(mark))


def save_page(path: Path, html: str) -> None:
    with replacing(path) as file:
        file.write(html)
