"""Check one exercise's log against its rubric."""

import os
from dataclasses import replace
from pathlib import Path

from tutor.arguments import PathLike, one_path, one_text
from tutor.classroom.rubric.judging import check_folder
from tutor.classroom.rubric.reading import NUMBERED, Exercise, load_rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.classroom.student.age import age_of
from tutor.classroom.student.attempt import is_running, recover
from tutor.classroom.student.last_attempt import LastAttempt, last_attempt
from tutor.errors import TutorError
from tutor.locales import current_locale, say, speaking
from tutor.text import listing, printable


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
    `locale`, such as "ko", translates the result; the default is that of `set_locale()`.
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
    with speaking(current_locale() if locale is None else locale):
        return _check(exercises[name], log_dir, folder)


def _check(exercise: Exercise, log_dir: PathLike, folder: Path) -> ExerciseResult:
    result = replace(check_folder(exercise, log_dir), is_brief=True)
    if is_running(folder):
        running = say("A cell is still writing this log. Check again when it has ended.")
        return replace(result, age=running, unchanged=True)
    age, unchanged = age_of(exercise.name, folder)
    return replace(result, age=age, unchanged=unchanged, hint=_hint(result, folder))


def _hint(result: ExerciseResult, folder: Path) -> str:
    """The rubric's hint, and what went wrong in the last attempt. A failure takes its place."""
    last = last_attempt(Path(os.path.abspath(folder)))
    if last is None:
        if result.problem and not (result.hint or folder.exists()):
            return say("Check the folder's name, and run the exercise's cell. It writes the log.")
        return result.hint
    if not last.finished:
        return _about_a_failure(is_earlier=last.kept_earlier and not result.problem)
    if result.passed or not result.is_judged:
        return result.hint
    return f"{result.hint} {_about_its_folders(last, folder)}".strip()


def _about_a_failure(is_earlier: bool) -> str:
    failure = say("Your last run of this exercise did not finish.")
    advice = say("Read the cell's error, mend it, and run the cell again.")
    if is_earlier:
        return " ".join([failure, say("This result is that of an earlier run."), advice])
    return f"{failure} {advice}"


def _about_its_folders(last: LastAttempt, folder: Path) -> str:
    name = folder.as_posix()
    if others := [(folder.parent / each).as_posix() for each in last.wrote if each != folder.name]:
        return say(
            "While your cell ran, a log was written into {others}. This check reads only {name}.",
            others=listing(others, 3),
            name=name,
        )
    return "" if last.wrote else say("Your cell ran, and wrote no log into {name}.", name=name)
