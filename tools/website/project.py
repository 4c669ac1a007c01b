"""Lays out the Quarto project: a folder for each locale, the manual, and the menus."""

import re
import shutil
from functools import partial
from pathlib import Path
from typing import Any

import yaml

import tutor
from tutor.classroom.lessons.source import read_lesson
from tutor.classroom.lessons.translation import LOCALES, PAGES, Translator
from website import HERE, LABELS, ROOT, pages, reference, screenshots

ALL_LOCALES = {"en": "English"} | LOCALES
START = ["index.md", *PAGES[1:], PAGES[0]]


def write(source: Path, results: dict[Path, Path]) -> dict[str, int]:
    """Gives, for each locale, the number of paragraphs that stay in English."""
    (source / "manual").mkdir(parents=True)
    manual = _write_manual(source / "manual")
    sidebars, missing = [], {}
    for locale in ALL_LOCALES:
        translator = Translator(locale) if locale in LOCALES else None
        sidebars.append(_write_course(source, locale, translator, results))
        missing[locale] = len(translator.missing) if translator else 0
    settings = yaml.safe_load((HERE / "quarto.yml").read_bytes())
    settings["website"]["sidebar"] = [*sidebars, {"id": "manual", "contents": manual}]
    _save(source / "_quarto.yml", yaml.safe_dump(settings, allow_unicode=True))
    for name in ("site.css", "switch.html"):
        shutil.copy(HERE / name, source)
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
    source: Path, locale: str, translator: Translator | None, results: dict[Path, Path]
) -> dict[str, Any]:
    say = translator.paragraph if translator else str
    texts = {}
    for name in START:
        text = (HERE / name if name == "index.md" else ROOT / "docs" / name).read_text("utf-8")
        text = pages.with_ids(translator.with_notice(text), text) if translator else text
        texts[name] = pages.doc_page(text, partial(_place, locale))
    for path, folder in results.items():
        english = read_lesson(path)
        lesson = translator.lesson(english) if translator else english
        pictures = [screenshots.file_name(view) for view in screenshots.views(english)]
        files = source / "files" / english.name
        texts[path.name] = pages.lesson_page(english, lesson, folder, files, pictures, say)
    for name, text in texts.items():
        others = [
            label if each == locale else f"[{label}](/{_home(each, name)})"
            for each, label in ALL_LOCALES.items()
        ]
        _save_page(source / _home(locale, name), text, locale, " · ".join(others))
    for format in ("ipynb", "qmd"):
        copies = tutor.copy_lessons(
            source.with_name("copies") / locale, format=format, locale=translator and locale
        )
        for copy in (each for each in copies if each.suffix == f".{format}"):
            _save(source / locale / f"_{copy.parent.name}" / copy.name, copy.read_text("utf-8"))
    shutil.rmtree(source.with_name("copies"))
    sections = {"start": START, "lessons": [path.name for path in results]}
    contents = [
        {"section": say(LABELS[label]), "contents": [_home(locale, name) for name in names]}
        for label, names in sections.items()
    ]
    return {"id": locale, "contents": contents}


def _write_manual(folder: Path) -> list[dict[str, Any]]:
    """The menu has the groups of the README's table of pages."""
    for path in (ROOT / "docs").iterdir():
        if path.suffix != ".md":
            shutil.copy(path, folder)
        elif path.name not in START:
            text = pages.doc_page(path.read_text("utf-8"), partial(_place, "en"))
            _save_page(folder / path.name, text, "en")
    _save_page(folder / "functions.md", reference.page(), "en")
    rows = re.findall(r"^\| (.*?) \| (.*docs/.*)", (ROOT / "README.md").read_text("utf-8"), re.M)
    groups = [(label.capitalize(), re.findall(r"docs/([\w-]+\.md)", row)) for label, row in rows]
    return [
        {"section": label, "contents": [f"manual/{name}" for name in names if name not in START]}
        for label, names in [*groups, ("Reference", ["functions.md"])]
    ]


def _save_page(path: Path, markdown: str, locale: str, subtitle: str = "") -> None:
    title, _, body = markdown.partition("\n")
    header = {"title": title.removeprefix("# "), "subtitle": subtitle, "lang": locale}
    wide = {"toc": False, "page-layout": "full"} if "<table>" in body else {}  # code side by side
    settings = {name: value for name, value in header.items() if value} | wide
    _save(path, f"---\n{yaml.safe_dump(settings, allow_unicode=True)}---\n{body}")


def _save(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
