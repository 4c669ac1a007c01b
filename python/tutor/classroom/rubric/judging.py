"""Judge one exercise's log by its checks. A student's check and the grading both end here."""

import os
from dataclasses import replace
from pathlib import Path

from tutor.arguments import PathLike
from tutor.classroom.rubric.check import Check, Work
from tutor.classroom.rubric.reading import Exercise
from tutor.classroom.rubric.result import CheckLine, ExerciseResult
from tutor.classroom.rubric.subjects import ByHandCheck
from tutor.errors import TutorError
from tutor.locales import current_locale, later, say, translated
from tutor.logs import Log, load_log
from tutor.text import first_few, printable

MOST_FAULTS = 3  # shown for one check
MOST_LETTERS = 200  # further faults are left out once this many are shown


def check_folder(exercise: Exercise, log_dir: PathLike) -> ExerciseResult:
    folder = Path(os.path.expanduser(log_dir))
    if not folder.exists():
        return unstarted(exercise, say("There is no folder {name} yet.", name=os.fspath(log_dir)))
    try:
        return judge(exercise, Work(folder, load_log(log_dir)))
    except (TutorError, OSError) as error:
        return unstarted(exercise, str(error))


def judge(exercise: Exercise, work: Work) -> ExerciseResult:
    result = _result(exercise, [_line(check, work) for check in exercise.all_checks], "")
    if work.log.is_empty and not any(check.passed for check in result.checks):
        return unstarted(exercise, _why_empty(work.log))
    return result


def _why_empty(log: Log) -> str:
    if log.damaged_files:
        return say("Its event files are damaged. Run the exercise again.")
    if log.runs:
        return say(
            "Its event files hold nothing yet. Write inside the writer's block, then close it."
        )
    return say("Its folder has no event files yet.")


def unstarted(exercise: Exercise, problem: str) -> ExerciseResult:
    needs_log = exercise.checks or (exercise.withheld is not None and not exercise.by_hand)
    lines = [_line(check, None) for check in exercise.all_checks]
    return _result(exercise, lines, problem if needs_log else "")


def _result(exercise: Exercise, lines: list[CheckLine], problem: str) -> ExerciseResult:
    general = translated(exercise.hint)
    hints = (line.hint or general for line in lines if line.passed is False)
    return ExerciseResult(
        exercise.name,
        translated(exercise.title),
        lines,
        problem,
        general if problem else next(hints, ""),
        exercise.points,
        exercise.shared,
        exercise.withheld,
        current_locale(),
    )


def _line(check: Check, work: Work | None) -> CheckLine:
    says, hint = translated(check.describe()), translated(check.hint)
    line = CheckLine(says, False, worth=check.worth, hidden=check.hidden, hint=hint)
    if isinstance(check, ByHandCheck):
        return replace(line, passed=None, by_hand=check.by_hand)
    if work is None:
        return line
    if faults := check.evaluate(work):
        return replace(line, found=_briefly(faults), hint=translated(check.hint_for(work)))
    return replace(line, passed=True, earned=check.worth or 0)


def _briefly(faults: list[str]) -> str:
    most = MOST_FAULTS
    while most > 1 and sum(map(len, faults[:most])) > MOST_LETTERS:
        most -= 1
    return printable("; ".join(first_few(faults, most, translated(later("and {} more")))))
