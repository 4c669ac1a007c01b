"""Brings the catalogues in notebooks/locales up to date, and lists what needs a translator.

usage: python3 run.py exec python tools/translations.py
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from website import LABELS

from tutor.classroom.lessons.source import lesson_paths, read_lesson
from tutor.classroom.lessons.translation import LOCALES, NOTICE, PAGES, key, paragraphs

ROOT = Path(__file__).parent.parent
HEADER = """\
# The course in {}. Model-translated, and not reviewed by a native speaker.
# Each key is one English paragraph. docs/translating.md says how to keep this file up to date.
msgid ""
msgstr "Language: {}\\nContent-Type: text/plain; charset=utf-8\\n"

"""
# What a translation must keep: code, link targets, and the places that differ by language.
FIXED = re.compile(r"`[^`]+`|\]\([^)]*\)|\{\{|\|\||\}\}|^#+ |^- |^\d+\. |^\|", re.M)
# Jupyter leaves these stars as they are, where a letter follows a bracket or a full stop.
BROKEN_BOLD = re.compile(r"\*\*[^*\s][^*]*[^\w\s*]\*\*\w")


def english() -> Iterator[tuple[str, str]]:
    """Each paragraph to translate, and the file that it comes from. The glossary is first."""
    pages = [*(ROOT / "docs" / name for name in PAGES), ROOT / "tools" / "website" / "index.md"]
    for page in pages:
        yield from ((text, page.name) for text in paragraphs(page.read_text(encoding="utf-8")))
    yield from ((text, "site") for text in [NOTICE, *LABELS.values()])
    for path in lesson_paths():
        prose = [block.text for block in read_lesson(path).blocks if not block.is_code]
        yield from ((text, path.name) for block in prose for text in paragraphs(block))
        rubric = ROOT / "notebooks" / "rubrics" / f"{path.name[:2]}.yml"
        yield from ((text, rubric.name) for text in hints(yaml.safe_load(rubric.read_bytes())))


def hints(rubric: Any) -> Iterator[str]:
    for exercise in rubric["exercises"].values():
        for part in [exercise, *exercise["checks"]]:
            yield from (key(part[name]) for name in ("title", "says", "hint") if name in part)


def catalogue(locale: str) -> Catalog:
    """Today's paragraphs, with the translations that the locale's file has for them."""
    path = ROOT / "notebooks" / "locales" / f"{locale}.po"
    with path.open("rb") as file:
        old = read_po(file)
    new = Catalog(locale)
    for text, place in english():
        known = old.get(text)
        message = new.add(text, known.string if known else "", locations=[(place, 0)])
        message.flags = {"fuzzy"} if known and known.fuzzy else set()
    return new


def faults(source: str, translation: str) -> list[str]:
    wanted, found = (Counter(FIXED.findall(text)) for text in (source, translation))
    return [
        *(f"lacks {part}" for part in wanted - found),
        *(f"adds {part}" for part in found - wanted),
        *(f"needs a space after {it[0][:-1]}" for it in broken_bold(translation)),
    ]


def broken_bold(text: str) -> list[re.Match[str]]:
    spans = re.finditer(r"\*\*.+?\*\*.?", text)
    return [match for span in spans if (match := BROKEN_BOLD.fullmatch(span[0]))]


def save(locale: str, messages: Catalog) -> None:
    """Babel's own header would hold the date, and made-up names and addresses."""
    with (ROOT / "notebooks" / "locales" / f"{locale}.po").open("wb") as file:
        file.write(HEADER.format(LOCALES[locale], locale).encode())
        write_po(file, messages, width=0, omit_header=True, include_lineno=False)


def main() -> int:
    status = 0
    for locale in LOCALES:
        messages = catalogue(locale)
        save(locale, messages)
        for message in (each for each in messages if each.id):
            source, translation = str(message.id), "" if message.fuzzy else str(message.string)
            for fault in faults(source, translation) if translation else ["stays in English"]:
                print(f"{locale}: {message.locations[0][0]}: {source[:50]!r} {fault}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
