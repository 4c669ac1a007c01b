"""Check one exercise's log against its rubric."""

from dataclasses import replace

from tutor.arguments import PathLike, one_path, one_text
from tutor.classroom.lessons.translation import Translator
from tutor.classroom.rubric.judging import check_folder
from tutor.classroom.rubric.reading import NUMBERED, Exercise, load_rubric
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
    chosen = exercises[name] if locale is None else _translated(exercises[name], locale)
    result = check_folder(chosen, log_dir)
    return replace(result, age=age, unchanged=unchanged, is_brief=True)


def _translated(exercise: Exercise, locale: str) -> Exercise:
    into = Translator(locale).paragraph
    checks = [replace(c, says=into(c.says), hint=into(c.hint)) for c in exercise.all_checks]
    return replace(
        exercise, title=into(exercise.title), hint=into(exercise.hint), all_checks=checks
    )
