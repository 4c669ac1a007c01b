"""Reads a lesson's one source file. docs/writing-lessons.md describes the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from tutor import bundled
from tutor.errors import TutorError

FORMAT_VERSION = 1
LANGUAGES = ("python", "r")
ANSWERS = ("starter", "solution", "wrong")

_FENCE = re.compile(
    r"```(?P<language>python|r)( (?P<warns>warns)| (?P<role>starter|solution|wrong) (?P<id>\S+))?"
)
_ASIDE = re.compile(r"::: (?:(?P<language>python|r)|(?P<role>solution))")


@dataclass(frozen=True)
class Block:
    text: str
    is_code: bool = False
    language: str | None = None  # None: both languages
    role: str | None = None  # one of ANSWERS, or None: every edition
    exercise: str | None = None
    warns: bool = False


@dataclass(frozen=True)
class Lesson:
    name: str  # such as 01-graphs
    blocks: list[Block]
    exceptions: dict[str, dict[str, Any]]  # log folders that differ between the languages

    @property
    def number(self) -> int:
        return int(self.name[:2])

    @property
    def exercises(self) -> list[str]:
        return list(dict.fromkeys(block.exercise for block in self.blocks if block.exercise))


def lesson_paths() -> list[Path]:
    return sorted((bundled.NOTEBOOKS / "source").glob("[0-9][0-9]-*.md"))


def read_lesson(path: Path) -> Lesson:
    text = path.read_text(encoding="utf-8-sig")
    header = re.match(r"---\n(.*?\n)---\n", text, re.DOTALL)
    try:
        settings = yaml.safe_load(header[1]) if header else None
        if not (header and isinstance(settings, dict) and "version" in settings):
            raise ValueError(f"start with three lines: ---, version: {FORMAT_VERSION} and ---")
        if settings["version"] != FORMAT_VERSION:
            raise ValueError(f"this tutor reads only version {FORMAT_VERSION}. Upgrade tutor")
        lines = enumerate(text[header.end() :].split("\n"), header[0].count("\n") + 1)
        blocks = [block for block in _blocks(lines) if block.text]
        lesson = Lesson(path.stem, blocks, settings.get("exceptions") or {})
        _check_answers(lesson)
    except (ValueError, yaml.YAMLError) as error:
        raise TutorError(f"{path}: {error}.") from None
    return lesson


def _blocks(lines: Iterator[tuple[int, str]]) -> Iterator[Block]:
    prose: list[str] = []
    for number, line in lines:
        if line.startswith("~~~"):  # code that is shown and not run
            prose += [line, _until("~~~", lines, number), "~~~"]
            continue
        if not line.startswith(("```", ":::")):
            prose.append(line)
            continue
        yield Block("\n".join(prose).strip("\n"))
        prose = []
        if fence := _FENCE.fullmatch(line):
            code = _until("```", lines, number)
            if not code:
                raise ValueError(f"line {number}: this cell is empty. Write a comment at least")
            warns = bool(fence["warns"])
            yield Block(code, True, fence["language"], fence["role"], fence["id"], warns)
        elif aside := _ASIDE.fullmatch(line):
            yield Block(_until(":::", lines, number), False, aside["language"], aside["role"])
        else:
            raise ValueError(f"line {number}: {line!r} opens no known kind of block")
    yield Block("\n".join(prose).strip("\n"))


def _until(closer: str, lines: Iterator[tuple[int, str]], opened_at: int) -> str:
    inside: list[str] = []
    for _, line in lines:
        if line == closer:
            return "\n".join(inside).strip("\n")
        if line.startswith((closer, "```")):
            break
        inside.append(line)
    raise ValueError(f"line {opened_at}: close this block with {closer} before the next one")


def _check_answers(lesson: Lesson) -> None:
    found = [(block.exercise, block.language, block.role) for block in lesson.blocks]
    for exercise in lesson.exercises:
        for language in LANGUAGES:
            starters, solutions, wrong = (found.count((exercise, language, a)) for a in ANSWERS)
            if (starters, solutions) != (1, 1) or not wrong:
                raise ValueError(
                    f"exercise {exercise} needs one starter, one solution and at least one "
                    f"wrong answer in {language}"
                )
