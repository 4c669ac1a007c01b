"""An instructor's source and rubric, checked against each other, and the notebooks they make."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tutor.classroom.lessons.notebooks import edition, quoted
from tutor.classroom.lessons.source import Block, Lesson, read_lesson
from tutor.classroom.litter import is_litter
from tutor.classroom.rubric.reading import WHOLE, Rubric, load_rubric
from tutor.errors import TutorError
from tutor.text import printable

_LOADS = {
    "python": ("import tutor", r"(?m)^import (\w+, *)*tutor\b(?! as)"),
    "r": ("library(tutor)", r"""(?m)^[^#\n]*\b(library|require)\(["']?tutor\b"""),
}
_OUR_CALL = re.compile(
    r"\b(?P<function>hand_in|check_exercise)\((?P<arguments>(?:[^()]|\([^()]*\))*)\)"
)
_COMMENT = re.compile(r"(?ms)(^~~~.*?^~~~$|`[^`\n]*`)|<!--.*?-->")  # but not one in code
_HAND_IN = (
    "## Hand in\n\nWrite your name and your student id between the quotes. Save this notebook, "
    "run the cell, and hand in the file that it names."
)


@dataclass(frozen=True)
class Assignment:
    source: Path
    lesson: Lesson
    rubric: Rubric
    files: dict[str, Path]  # that lie beside each notebook, by their names there

    @property
    def rubric_name(self) -> str:
        return f"{self.lesson.name}.yml"

    @property
    def folders(self) -> dict[str, str]:
        """Each exercise's folder under logs/."""
        return {name: exercise.built_folder for name, exercise in self.rubric.exercises.items()}

    @property
    def log_dirs(self) -> dict[str, str]:
        return {
            name: "logs" if folder == WHOLE else f"logs/{folder.removeprefix('logs/')}"
            for name, folder in self.folders.items()
        }

    def cells(self, language: str, *, solutions: bool) -> list[Block]:
        """A lesson's cells, with this rubric in each call of ours, and a hand-in at the end."""
        cells = edition(self.lesson, language, solutions=solutions, folders=self.log_dirs)
        code = "\n".join(cell.text for cell in cells if cell.is_code)
        statement, pattern = _LOADS[language]
        if not re.search(pattern, code):
            first = next(index for index, cell in enumerate(cells) if cell.is_code)
            cells.insert(first, Block(statement, True, language))
        if not re.search(r"(?m)^[^#\n]*\bhand_in\(", code):
            call = 'hand_in(name = "", id = "")' if language == "r" else 'hand_in(name="", id="")'
            cells += [Block(_HAND_IN), Block("tutor." * (language != "r") + call, True, language)]
        return [self._with_rubric(cell, language) if cell.is_code else cell for cell in cells]

    def _with_rubric(self, cell: Block, language: str) -> Block:
        def with_rubric(call: re.Match[str]) -> str:
            given = call["arguments"].rstrip(", \n")
            if re.search(r"\brubric\s*=", given):
                return call[0]
            if call["function"] == "hand_in":  # a number would name one of our lessons
                given = re.sub(r"^\s*(lesson\s*=\s*)?\d+L?\s*(,\s*|$)", "", given)
            rubric = f"rubric{' = ' if language == 'r' else '='}{quoted(self.rubric_name)}"
            return f"{call['function']}({', '.join(filter(None, [given, rubric]))})"

        return replace(cell, text=_OUR_CALL.sub(with_rubric, cell.text))


def read_assignment(source: Path, rubric_file: Path | None) -> Assignment:
    lesson = read_lesson(source)
    lesson = replace(lesson, blocks=list(_without_comments(source, lesson.blocks)))
    beside = [source.with_suffix(suffix) for suffix in (".yml", ".yaml")]
    rubric_file = rubric_file or next(filter(Path.exists, beside), beside[0])
    rubric = load_rubric(None, rubric_file)
    if not lesson.languages:
        raise TutorError(
            printable(f"{source} has no cell of code. Open one with ```python or ```r.")
        )
    for block in lesson.blocks:
        if block.exercise and block.exercise not in rubric.exercises:
            raise TutorError(
                printable(
                    f"{source}: line {block.line}: {rubric_file} has no exercise {block.exercise}. "
                    f"Its exercises are {', '.join(rubric.exercises)}."
                )
            )
    for name, exercise in rubric.exercises.items():
        if exercise.withheld is not None:
            message = "this is the students' edition. Build from the rubric that you wrote."
            raise rubric.error(message, name)
        if name not in lesson.exercises:
            message = f"{source} has no exercise {name}. Add its starter and solution."
            raise rubric.error(message, name)
        if not (exercise.names_folder or re.fullmatch(r"\w([\w.-]*\w)?", name)):
            message = f"'{name}' cannot name a folder. Give the exercise a 'folder'."
            raise rubric.error(message, name)
    return Assignment(source, lesson, rubric, dict(_files(source, lesson, rubric_file)))


def _without_comments(source: Path, blocks: list[Block]) -> Iterator[Block]:
    """A notebook would keep an instructor's <!-- note -->, out of sight but there to be read."""
    for block in blocks:
        if not block.is_code:
            block = replace(block, text=_COMMENT.sub(r"\1", block.text).strip("\n"))
            if "<!--" in _COMMENT.sub("", block.text):
                raise TutorError(
                    printable(f"{source}: line {block.line}: close the <!-- comment in this prose ")
                    + "before the next block."
                )
        if block.text:
            yield block


def _files(source: Path, lesson: Lesson, rubric: Path) -> Iterator[tuple[str, Path]]:
    home = source.parent
    for name in lesson.files:
        place = printable(f"{source}: the header's 'files' names '{name}'")
        if Path(name).anchor or ".." in Path(name).parts or not (home / name).exists():
            raise TutorError(f"{place}, which is not in the source's folder. Put it there.")
        for path in filter(Path.is_file, sorted([home / name, *(home / name).rglob("*")])):
            parts = path.relative_to(home).parts
            if any(map(_is_out_of_sight, path.relative_to(home / name).parts)):
                continue
            if path.samefile(source) or path.samefile(rubric) or "instructor" in parts:
                raise TutorError(f"{place}, which would show students the solutions. Remove it.")
            yield "/".join(parts), path


def _is_out_of_sight(name: str) -> bool:
    """Editors keep earlier versions in such files, as Jupyter does in .ipynb_checkpoints."""
    return name.startswith((".", "#")) or name.lower().endswith(("~", ".bak")) or is_litter(name)
