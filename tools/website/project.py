"""Lays out the Quarto project: a folder for each locale, the manual, and the menus."""

import json
import re
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import yaml

import tutor
from tutor.classroom.lessons.source import Lesson, read_lesson
from tutor.classroom.lessons.translation import PAGES, Translator
from tutor.locales import LOCALES
from website import ALL_LOCALES, HERE, LABELS, ROOT, pages, reference
from website.address import ASK_FOR_COPY, fill_in

START = ["index.md", *PAGES[1:], PAGES[0]]
SCRIPTS = ["memory.js", "switch.js", "locale.js", "pictures.js"]
WIDE = {"toc-location": "body", "page-layout": "full"}  # for code side by side
WITH_INDEX = {"toc-location": "right"}  # the index is the page's table of contents


def write(source: Path, results: dict[Path, Path], address: str | None) -> dict[str, int]:
    """Gives, for each locale, the number of paragraphs that stay in English."""
    (source / "manual").mkdir(parents=True)
    manual = _write_manual(source / "manual", address)
    sidebars, locales, missing = [], {}, {}
    for locale in ALL_LOCALES:
        translator = Translator(locale) if locale in LOCALES else None
        sidebars.append(_write_course(source, locale, translator, results, address))
        _write_downloads(source, locale, address)
        say = translator.paragraph if translator else str
        words = {label: say(LABELS[label]) for label in ("programming", "human", "close")}
        locales[locale] = {"name": ALL_LOCALES[locale], "words": words}
        missing[locale] = len(translator.missing) if translator else 0
    settings = yaml.safe_load((HERE / "quarto.yml").read_bytes())
    settings["website"]["sidebar"] = [*sidebars, {"id": "manual", "contents": manual}]
    _save(source / "_quarto.yml", yaml.safe_dump(settings, allow_unicode=True))
    scripts = [(HERE / name).read_text("utf-8") for name in SCRIPTS]
    _save(source / "site.js", "\n".join([f"const LOCALES = {json.dumps(locales)};", *scripts]))
    shutil.copy(HERE / "site.css", source)
    return missing


def _home(locale: str, name: str) -> str:
    """English has the site's front page."""
    return name if (locale, name) == ("en", "index.md") else f"{locale}/{name}"


def _place(locale: str, path: str) -> str | None:
    if path in START:
        return "/" + _home(locale, path)
    if re.fullmatch(r"\d\d-[\w-]+\.md", path):
        return f"/{locale}/{path}"
    return f"/manual/{path}" if "/" not in path and (ROOT / "docs" / path).exists() else None


def _write_course(
    source: Path,
    locale: str,
    translator: Translator | None,
    results: dict[Path, Path],
    address: str | None,
) -> dict[str, Any]:
    say = translator.paragraph if translator else str
    texts = {}
    for name in START:
        text = (HERE / name if name == "index.md" else ROOT / "docs" / name).read_text("utf-8")
        text = pages.with_ids(translator.with_notice(text), text) if translator else text
        texts[name] = pages.doc_page(fill_in(text, address, say), partial(_place, locale))
    for path, folder in results.items():
        english = read_lesson(path)
        lesson = _with_ids(translator.lesson(english) if translator else english, english)
        files = source / "files" / english.name
        texts[path.name] = pages.lesson_page(english, lesson, folder, files, say)
    for name, text in texts.items():
        options = {"subtitle": _other_front_pages(locale)} if name == "index.md" else {}
        _save_page(source / _home(locale, name), text, locale, **options)
    sections = {"start": START, "lessons": [path.name for path in results]}
    contents = [
        {"section": say(LABELS[label]), "contents": [_home(locale, name) for name in names]}
        for label, names in sections.items()
    ]
    return {"id": locale, "contents": contents}


def _with_ids(lesson: Lesson, english: Lesson) -> Lesson:
    """A section has one id in all languages, so a reader who switches stays in it."""
    blocks = [
        block if block.is_code else replace(block, text=pages.with_ids(block.text, original.text))
        for block, original in zip(lesson.blocks, english.blocks, strict=True)
    ]
    return replace(lesson, blocks=blocks)


def _other_front_pages(locale: str) -> str:
    return " · ".join(
        name if each == locale else f"[{name}](/{_home(each, 'index.md')}){{hreflang={each}}}"
        for each, name in ALL_LOCALES.items()
    )


def _write_downloads(source: Path, locale: str, address: str | None) -> None:
    """With an address, each notebook installs tutor when it is on Colab."""
    folder = source.with_name("copies")
    shutil.rmtree(folder, ignore_errors=True)
    translation = locale if locale in LOCALES else None
    for format in ("ipynb", "qmd"):
        for_colab = address if format == "ipynb" else None
        copies = tutor.copy_lessons(
            folder, format=format, install_from=for_colab, locale=translation
        )
        for copy in (each for each in copies if each.suffix == f".{format}"):
            _save(source / locale / f"_{copy.parent.name}" / copy.name, copy.read_text("utf-8"))
    shutil.rmtree(folder)


def _write_manual(folder: Path, address: str | None) -> list[dict[str, Any]]:
    """The menu has the groups of the README's table of pages."""
    subtitle = fill_in(ASK_FOR_COPY, address, str)
    for path in (ROOT / "docs").iterdir():
        if path.suffix != ".md":
            shutil.copy(path, folder)
        elif path.name not in START:
            text = pages.doc_page(path.read_text("utf-8"), partial(_place, "en"))
            layout = WIDE if "<table>" in text else {}
            _save_page(folder / path.name, text, "en", subtitle=subtitle, **layout)
    _save_page(folder / "functions.md", reference.page(), "en", subtitle=subtitle, **WITH_INDEX)
    rows = re.findall(r"^\| (.*?) \| (.*docs/.*)", (ROOT / "README.md").read_text("utf-8"), re.M)
    groups = [(label.capitalize(), re.findall(r"docs/([\w-]+\.md)", row)) for label, row in rows]
    return [
        {"section": label, "contents": [f"manual/{name}" for name in names if name not in START]}
        for label, names in [*groups, ("Reference", ["functions.md"])]
    ]


def _save_page(path: Path, markdown: str, locale: str, **options: str) -> None:
    title, _, body = markdown.partition("\n")
    settings = {"title": title.removeprefix("# "), "lang": locale} | options
    _save(path, f"---\n{yaml.safe_dump(settings, allow_unicode=True)}---\n{body}")


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
