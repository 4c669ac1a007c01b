"""Check one exercise's log against its rubric."""

from dataclasses import replace

from tutor.arguments import PathLike, one_path, one_text
from tutor.classroom.lessons.translation import Translator
from tutor.classroom.rubric.judging import check_folder
from tutor.classroom.rubric.reading import NUMBERED, load_rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.classroom.student.age import age_of
from tutor.classroom.student.attempt import is_running, recover
from tutor.errors import TutorError
from tutor.text import printable

STILL_RUNNING = "A cell is still writing this log. Check again when it has ended."


def check_exercise(
    exercise: str,
    log_dir: PathLike,
    *,
    rubric: PathLike | None = None,
    locale: str | None = None,
) -> ExerciseResult:
    """Check an exercise's log, as in `check_exercise("3.2", "logs/3.2")`.

    The result shows what passed, what is missing, a hint, and when the log was written.
    `.passed` is the verdict, and `.score` the marks so far out of `.max_score`.
    Unsolved or missing work is no error. `rubric` names a rubric file of your own.
    `locale`, such as "ko", translates a lesson's hints.
    """
    name, folder = one_text(exercise, "exercise"), one_path(log_dir, "log_dir")
    numbered = NUMBERED.fullmatch(name)
    if rubric is None and numbered is None:
        raise TutorError(f"Name the exercise as in \"3.2\", not '{printable(name)}'.")
    exercises = load_rubric(numbered and numbered[1], rubric).exercises
    if name not in exercises:
        known = ", ".join(exercises)
        raise TutorError(printable(f"There is no exercise {name}. The exercises are {known}."))
    recover(folder)
    age, unchanged = (STILL_RUNNING, True) if is_running(folder) else age_of(name, folder)
    result = check_folder(exercises[name], log_dir)
    if locale is not None:
        result = _translated(result, locale)
    return replace(result, age=age, unchanged=unchanged, is_brief=True)


def _translated(result: ExerciseResult, locale: str) -> ExerciseResult:
    into = Translator(locale).paragraph
    lines = [replace(line, says=into(line.says), hint=into(line.hint)) for line in result.lines]
    return replace(result, title=into(result.title), hint=into(result.hint), lines=lines)
