"""Reads a lesson's one source file. docs/writing-lessons.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from tutor import bundled
from tutor.errors import TutorError
from tutor.text import printable

FORMAT_VERSION = 1
MAX_BYTES = 5_000_000
LANGUAGES = ("python", "r")
NAMES = {"python": "Python", "r": "R"}
ANSWERS = ("starter", "solution", "wrong")

_FENCE = re.compile(
    r"```(?P<language>python|r)( (?P<warns>warns)| (?P<role>starter|solution|wrong) (?P<id>\S+))?"
)
_ASIDE = re.compile(r"::: (?:(?P<language>python|r)|(?P<role>solution)|answer (?P<id>\S+))")
_MISPLACED = re.compile(r"[\s>]*(```|~~~|:::).*\b(solution|wrong)\b", re.IGNORECASE)
_KINDS = (
    "Write ```python or ```r, perhaps followed by 'starter 1.1' or 'solution 1.1'; "
    "~~~ for code that is only shown; or ::: python, ::: r, ::: solution or ::: answer 1.1"
)


@dataclass(frozen=True)
class Block:
    text: str
    is_code: bool = False
    language: str | None = None  # None: both languages
    role: str | None = None  # one of ANSWERS, or None: every edition
    exercise: str | None = None
    warns: bool = False
    line: int = field(default=0, compare=False)  # where it opens in the source


@dataclass(frozen=True)
class Lesson:
    name: str  # such as 01-graphs
    blocks: list[Block]
    exceptions: dict[str, dict[str, Any]]  # log folders that differ between the languages
    files: list[str] = field(default_factory=list)  # data and pictures that go with it

    @property
    def number(self) -> int:
        return int(self.name[:2])

    @property
    def languages(self) -> list[str]:
        coded = {block.language for block in self.blocks if block.is_code}
        return [language for language in LANGUAGES if language in coded]

    @property
    def exercises(self) -> list[str]:
        return list(dict.fromkeys(block.exercise for block in self.blocks if block.exercise))


def lesson_paths() -> list[Path]:
    return sorted((bundled.NOTEBOOKS / "source").glob("[0-9][0-9]-*.md"))


def read_lesson(path: Path) -> Lesson:
    try:
        text = _text(path)
        header = re.match(r"\s*--- *\n(.*?\n)--- *\n", text, re.DOTALL)
        settings = _settings(header[1]) if header else {}
        if not header or "version" not in settings:
            raise ValueError(
                f"line 1: start with three lines: ---, version: {FORMAT_VERSION} and ---"
            )
        if str(settings["version"]) != str(FORMAT_VERSION):
            raise ValueError(
                f"line 2: this tutor reads sources of version {FORMAT_VERSION} only, whatever the "
                f"rubric's version. Write 'version: {FORMAT_VERSION}', or upgrade tutor"
            )
        lines = enumerate(text[header.end() :].split("\n"), header[0].count("\n") + 1)
        blocks = [block for block in _blocks(lines) if block.text.strip()]
        files = settings.get("files") or []
        files = [str(name) for name in (files if isinstance(files, list) else [files])]
        lesson = Lesson(path.stem, blocks, settings.get("exceptions") or {}, files)
        _check_answers(lesson)
    except ValueError as error:
        raise TutorError(printable(f"{path}: {error}.")) from None
    return lesson


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError("this is larger than 5 MB, the limit for a source")
        return path.read_text(encoding="utf-8-sig").replace("\xa0", " ")  # pasted from a page
    except OSError as error:
        raise ValueError(f"cannot read it: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line}: this is not UTF-8 text. Save the file as UTF-8") from None


def _settings(header: str) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(header)
    except yaml.YAMLError as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 2
        raise ValueError(f"line {line}: the header is not YAML. Write 'key: value'") from None
    return settings if isinstance(settings, dict) else {}


def _blocks(lines: Iterator[tuple[int, str]]) -> Iterator[Block]:
    prose: list[str] = []
    start = 0
    for number, line in lines:
        opening = " ".join(line.split())
        if not line.startswith(("```", ":::")):
            start = start if any(prose) else number
            prose.append(_public(number, line))
            if line.startswith("~~~"):  # code that is shown and not run
                prose += [_until("~~~", lines, number, is_secret=False), "~~~"]
            continue
        yield Block("\n".join(prose).strip("\n"), line=start)
        prose = []
        if fence := _FENCE.fullmatch(opening):
            code = _until("```", lines, number, is_secret=fence["role"] in ("solution", "wrong"))
            if not code.strip():
                raise ValueError(f"line {number}: this cell is empty. Write a comment at least")
            warns = bool(fence["warns"])
            yield Block(code, True, fence["language"], fence["role"], fence["id"], warns, number)
        elif aside := _ASIDE.fullmatch(opening):
            text = _until(":::", lines, number, is_secret=bool(aside["role"]))
            text = text if text.strip() else ("Write your answer here." if aside["id"] else "")
            yield Block(text, False, aside["language"], aside["role"], aside["id"], line=number)
        else:
            raise ValueError(f"line {number}: {line!r} opens no known kind of block. {_KINDS}")
    yield Block("\n".join(prose).strip("\n"), line=start)


def _public(number: int, line: str) -> str:
    if _MISPLACED.match(line):
        raise ValueError(
            f"line {number}: students would see this block. Open a solution at the very start of "
            "a line, outside other blocks, with ```python, ```r or :::"
        )
    return line


def _until(closer: str, lines: Iterator[tuple[int, str]], opened_at: int, is_secret: bool) -> str:
    inside: list[str] = []
    for number, line in lines:
        if line.rstrip() == closer:
            return "\n".join(inside).strip("\n")
        if line.startswith((closer, "```")):
            break
        inside.append(line if is_secret else _public(number, line))
    raise ValueError(f"line {opened_at}: close this block with {closer} before the next one")


def _check_answers(lesson: Lesson) -> None:
    for exercise in lesson.exercises:
        cells = [block for block in lesson.blocks if block.is_code and block.exercise == exercise]
        for language, role in product(lesson.languages, ("starter", "solution")) if cells else []:
            found = [cell for cell in cells if (cell.language, cell.role) == (language, role)]
            if len(found) != 1:
                raise ValueError(
                    f"line {(found[1] if found else cells[0]).line}: exercise {exercise} needs "
                    f"exactly one {role} in {language}, and has {len(found)}"
                )
