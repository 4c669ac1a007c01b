"""Runs the lessons' solutions, and records their runs and tags under `solution:` in the rubrics.

usage: python3 run.py exec python tools/record_solutions.py [LESSON_NUMBER...]
"""

import json
import re
import sys
import tempfile
import textwrap
from pathlib import Path

from tutor.classroom.author.kernels import run_cells
from tutor.classroom.author.whole_rubric import written_by_all
from tutor.classroom.lessons.notebooks import edition
from tutor.classroom.lessons.source import LANGUAGES, Lesson, lesson_paths, read_lesson
from tutor.classroom.rubric.editions import written_by
from tutor.errors import TutorError
from tutor.logs import load_log

RUBRICS = Path(__file__).parent.parent / "notebooks" / "rubrics"
EXERCISE = re.compile(r'^  "(.+)":\n(?:    .*\n|\n(?=    ))+', re.MULTILINE)
RECORD = re.compile(r"^    solution:.*\n(?:      .*\n)*", re.MULTILINE)
Record = dict[str, list[str]]  # tags by run


def solve(lesson: Lesson, language: str) -> dict[str, Record]:
    with tempfile.TemporaryDirectory() as folder:
        cells = edition(lesson, language, solutions=True)
        if stop := run_cells(cells, language, Path(folder), go_on=False):
            raise TutorError(f"{lesson.name} stopped at line {stop.cell.line}: {stop.reason}.")
        return {name: written_by(load_log(Path(folder, "logs", name))) for name in lesson.exercises}


def in_both(python: Record, r: Record) -> Record:
    return {run: sorted(tags) for run, tags in written_by_all([python, r]).items()}


def quoted(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_][\w./]*", name) else json.dumps(name)


def as_yaml(exercise: str, records: dict[str, Record]) -> str:
    """A long list that the lesson has twice is written once, under an anchor."""
    everywhere = [(name, run) for name, record in records.items() for run in record]
    lines = ["    solution:"]
    for run, tags in records[exercise].items():
        listed, start = ", ".join(map(quoted, tags)), f"      {quoted(run)}:"
        if len(short := f"{start} [{listed}]") <= 100:
            lines.append(short)
            continue
        same = [(name, other) for name, other in everywhere if records[name][other] == tags]
        anchor = re.sub(r"\W", "_", f"{same[0][1]}_{same[0][0]}")
        if same[0] != (exercise, run):
            lines.append(f"{start} *{anchor}")
            continue
        lines.append(f"{start} &{anchor}" if len(same) > 1 else start)
        wrapped = textwrap.wrap(f"{listed}]", 91, break_long_words=False, break_on_hyphens=False)
        lines.append("        [" + "\n         ".join(wrapped))
    return "\n".join(lines) + "\n" if records[exercise] else ""


def with_records(rubric: str, records: dict[str, Record]) -> str:
    """Edits the text, so that comments and anchors stay."""
    return EXERCISE.sub(lambda found: RECORD.sub("", found[0]) + as_yaml(found[1], records), rubric)


def main(numbers: list[int]) -> None:
    for lesson in map(read_lesson, lesson_paths()):
        if numbers and lesson.number not in numbers:
            continue
        python, r = (solve(lesson, language) for language in LANGUAGES)
        records = {name: in_both(python[name], r[name]) for name in lesson.exercises}
        file = RUBRICS / f"{lesson.number:02}.yml"
        file.write_bytes(with_records(file.read_text(encoding="utf-8"), records).encode())


if __name__ == "__main__":
    try:
        main([int(number) for number in sys.argv[1:]])
    except TutorError as error:
        sys.exit(str(error))
