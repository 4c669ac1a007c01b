"""Brings the catalogues in notebooks/locales up to date, and lists what needs a translator.

usage: python3 run.py exec python tools/translations.py
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po
from website import LABELS

from tutor.checks.diagnose.network import wording
from tutor.classroom.lessons.source import lesson_paths, read_lesson
from tutor.classroom.lessons.translation import NOTICE, PAGES, key, paragraphs
from tutor.classroom.rubric.schema import as_list
from tutor.locales import LOCALES

ROOT = Path(__file__).parent.parent
HEADER = """\
# The course in {}. Model-translated, and not reviewed by a native speaker.
# Each key is an English paragraph or message. docs/translating.md says how to keep this up to date.
msgid ""
msgstr "Language: {}\\nContent-Type: text/plain; charset=utf-8\\n"

"""
# What a translation must keep: code, link targets, and the places that differ by language.
FIXED = re.compile(r"`[^`]+`|\]\([^)]*\)|\{\{|\|\||\}\}|^#+ |^- |^\d+\. |^\|", re.M)
# Jupyter leaves these stars as they are, where a letter follows a bracket or a full stop.
BROKEN_BOLD = re.compile(r"\*\*[^*\s][^*]*[^\w\s*]\*\*\w")
# What a message is filled in with, and a brace that stands alone. A translation may repeat one.
PLACEHOLDER = re.compile(r"\{\{|\}\}|(\{[^{}]*\}|[{}])")
MARKERS = dict.fromkeys(["say", "phrase", "later"])  # of tutor/locales.py
IMPORTS_A_MARKER = re.compile(rf"from tutor.locales import .*\b({'|'.join(MARKERS)})\b")


class Text(NamedTuple):
    english: str
    place: str  # the file that it comes from
    remark: str = ""  # for the translator


def english() -> Iterator[Text]:
    """All that is to be translated. The glossary is first."""
    pages = [*(ROOT / "docs" / name for name in PAGES), ROOT / "tools" / "website" / "index.md"]
    for page in pages:
        yield from (Text(text, page.name) for text in paragraphs(page.read_text(encoding="utf-8")))
    yield from (Text(text, "site") for text in [NOTICE, *LABELS.values()])
    screenshots = yaml.safe_load((ROOT / "tools" / "website" / "screenshots.yml").read_bytes())
    for path in lesson_paths():
        prose = [block.text for block in read_lesson(path).blocks if not block.is_code]
        yield from (Text(text, path.name) for block in prose for text in paragraphs(block))
        rubric = ROOT / "notebooks" / "rubrics" / f"{path.name[:2]}.yml"
        for exercise in yaml.safe_load(rubric.read_bytes())["exercises"].values():
            yield from (Text(text, rubric.name) for text in hints(exercise))
        views = [view for view in screenshots.get(path.stem, []) if "caption" in view]
        yield from (Text(key(view["caption"]), "screenshots.yml") for view in views)
    yield from in_code()
    yield from in_findings()


def hints(part: dict[str, Any]) -> Iterator[str]:
    """Of an exercise, a check or a mistake, and of those inside it."""
    yield from (key(part[name]) for name in ("title", "says", "hint") if name in part)
    for name in ("checks", "either", "mistakes"):
        for inner in as_list(part[name]) if name in part else []:
            yield from hints(inner)


def in_code() -> Iterator[Text]:
    """Only where the markers are imported, as other files have a `say` that just prints."""
    package = ROOT / "python" / "tutor"
    for path in sorted(package.rglob("*.py")):
        if IMPORTS_A_MARKER.search(path.read_text(encoding="utf-8")):
            found = extract_from_file(
                "python", path, MARKERS, comment_tags=["Translators:"], strip_comment_tags=True
            )
            for _, text, remarks, _ in found:
                yield Text(str(text), path.relative_to(package).as_posix(), " ".join(remarks))


def in_findings() -> Iterator[Text]:
    for name, entry in wording.messages().items():
        for role, text in entry.items():
            for spelled in (wording.spelled(text, "Python"), wording.spelled(text, "R")):
                yield Text(spelled, "messages.toml", f"{name}: {role}")


def catalogue(locale: str) -> Catalog:
    """Today's texts, with the translations that the locale's file has for them."""
    path = ROOT / "notebooks" / "locales" / f"{locale}.po"
    with path.open("rb") as file:
        old = read_po(file)
    new = Catalog(locale)
    for text, place, remark in english():
        known = old.get(text)
        string, remarks = known.string if known else "", [remark] if remark else []
        message = new.add(text, string, locations=[(place, 0)], auto_comments=remarks)
        message.flags = {"fuzzy"} if known and known.fuzzy else set()
    return new


def faults(source: str, translation: str) -> list[str]:
    wanted, found = fixed_parts(source), fixed_parts(translation)
    return [
        *(f"lacks {part}" for part in wanted - found),
        *(f"adds {part}" for part in found - wanted),
        *(f"needs a space after {it[0][:-1]}" for it in broken_bold(translation)),
    ]


def fixed_parts(text: str) -> Counter[str]:
    placeholders = dict.fromkeys(found for found in PLACEHOLDER.findall(text) if found)
    return Counter([*FIXED.findall(text), *placeholders])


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
