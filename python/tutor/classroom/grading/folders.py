"""Where an exercise's log lies in a hand-in. No exercise is judged on another's folder."""

from collections.abc import Collection
from pathlib import Path

from tutor.classroom.grading.hand_ins import HandIn
from tutor.classroom.grading.tree import Parts
from tutor.classroom.lessons.source import read_lesson
from tutor.classroom.rubric.reading import Rubric
from tutor.errors import TutorError
from tutor.text import listing, printable

Folders = dict[str, str]  # of each exercise that has checks on a log


def places_of(file: Parts, folders: Collection[str], is_packed: bool = False) -> dict[str, Parts]:
    """The exercises' folders that a file lies in, and the path of each.

    `hand_in()` packs them as logs/FOLDER. In other work, the outermost one counts, and one under
    logs/ before one above it. So a run that has an exercise's name is still only a run.
    """
    path = file[:-1]
    first = path.index("logs") + 1 if "logs" in path else 0
    starts = [1, 0] if is_packed else [*range(first, len(path)), *range(first)]
    for start in starts:
        found = {}
        for folder in folders:
            wanted = tuple(folder.removeprefix("logs/").split("/"))
            if path[start : start + len(wanted)] == wanted:
                found[folder] = path[: start + len(wanted)]
        if found:
            return found
    return {}


def exercise_folders(rubric: Rubric, hand_ins: Collection[HandIn] = ()) -> Folders:
    """A rubric may leave a folder open. `tutor assign` then takes the exercise's name.

    But a rubric for plain logs means the whole hand-in. The assignment's source beside the
    rubric shows which of the two it is, or else the class must.
    """
    judged = [exercise for exercise in rubric.exercises.values() if exercise.checks]
    stated = {exercise.name: exercise.folder for exercise in judged}
    built = {exercise.name: exercise.built_folder for exercise in judged}
    left_open = [name for name in stated if stated[name] != built[name]]
    if not left_open:
        return stated
    if _has_source(rubric):
        return built
    seen: set[str] = set()
    outside = []
    for one in hand_ins:
        for file in one.event_files:
            places = places_of(file, built.values())
            seen.update(places)
            if not places:
                outside.append("/".join([one.path, *file[:-1]]))
    if not seen:
        return stated
    if seen & set(left_open) and not outside:
        return built
    raise TutorError(
        printable(
            f"{rubric.file} does not say where the log of {listing(left_open)} lies, and the "
            f"hand-ins do not show it: some logs lie in {listing(sorted(seen))}, "
            + (f"but another lies in {outside[0]}. " if outside else "but none in such a folder. ")
        )
        + "Grade with the rubric that `tutor assign` wrote into instructor/. Or give each exercise "
        + printable(
            f"its folder, as in 'folder: {left_open[0]}', or 'folder: .' for the whole hand-in."
        )
    )


def _has_source(rubric: Rubric) -> bool:
    try:
        source = read_lesson(Path(rubric.file).with_suffix(".md"))
    except TutorError:
        return False
    return not set(source.exercises).isdisjoint(rubric.exercises)
