"""The instructor's rubric, with the curves, runs and tags that the solutions wrote."""

import hashlib
from pathlib import Path

from tutor.classroom.author.assignment import Assignment
from tutor.classroom.rubric.editions import whole_edition, written_by
from tutor.classroom.rubric.reading import Rubric, parse_rubric
from tutor.classroom.user_files import MAX_BYTES
from tutor.errors import TutorError
from tutor.logs import Log, load_log

MAX_TAGS = 2000  # recorded of one exercise, because each grading worker reads them
Logs = dict[str, Log]  # by exercise


def logs_in(assignment: Assignment, solved: Path) -> Logs:
    """Those of the solutions that ran in the folder `solved`."""
    folders = {name: solved / path for name, path in assignment.log_dirs.items()}
    return {name: load_log(folder) for name, folder in folders.items() if folder.is_dir()}


def whole_rubric(assignment: Assignment, logs: Logs | None = None) -> Rubric:
    """With the curves in the solutions' logs, if they were run."""
    text = whole_edition(assignment.rubric, assignment.folders, logs or {})
    return _read(assignment, text if logs is None else _stamp(assignment) + text)


def with_solutions(assignment: Assignment, whole: Rubric, by_language: list[Logs]) -> Rubric:
    """With the key `solution`. Grading can do without it, so it is left out if it is too large."""
    exercises = {}
    for name, exercise in whole.exercises.items():
        solution = written_by_all([written_by(logs.get(name, Log(name))) for logs in by_language])
        if sum(map(len, solution.values())) > MAX_TAGS:
            solution = {}
        exercises[name] = exercise.with_keys(solution=solution)
    text = whole_edition(whole.with_keys(exercises=exercises), assignment.folders, {})
    try:
        return _read(assignment, _stamp(assignment) + text)
    except TutorError:  # the curves leave no room
        return whole


def recorded_rubric(assignment: Assignment, path: Path) -> Rubric | None:
    """An earlier build's, if what it recorded still holds because only prose has changed since."""
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    return parse_rubric(text, str(path)) if text.startswith(_stamp(assignment)) else None


def written_by_all(records: list[dict[str, list[str]]]) -> dict[str, list[str]]:
    first, *others = records
    shared = {}
    for run, tags in first.items():
        common = set(tags).intersection(*(other.get(run, []) for other in others))
        kept = [tag for tag in tags if tag in common and _reads_back(tag)]
        if kept and _reads_back(run):
            shared[run] = kept
    return shared


def _reads_back(name: str) -> bool:
    """A rubric drops the spaces around a name, and reads a no-break space as a plain one."""
    return name == name.strip() and "\xa0" not in name


def _read(assignment: Assignment, text: str) -> Rubric:
    if len(text.encode()) > MAX_BYTES:
        raise TutorError("The solution's curves make the rubric larger than 1 MB. Follow fewer.")
    return parse_rubric(text, assignment.rubric_name)


def _stamp(assignment: Assignment) -> str:
    code = [block.text for block in assignment.lesson.blocks if block.is_code]
    digest = hashlib.sha256(repr([assignment.rubric.text, code]).encode())
    for path in assignment.files.values():
        digest.update(path.read_bytes())
    return f"# With the curves of the solutions {digest.hexdigest()[:16]}\n"
