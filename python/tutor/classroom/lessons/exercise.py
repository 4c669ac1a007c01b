"""Check one exercise's log against its rubric."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.rubric.check import Check, Work
from tutor.classroom.rubric.reading import NUMBERED, Exercise, load_rubric
from tutor.errors import TutorError
from tutor.logs import load_log
from tutor.text import printable

MOST_FAULTS = 3  # shown for one check
UNFLUSHED = "Its event files hold nothing yet. Write inside the writer's block, then close it."


class CheckResult(NamedTuple):
    check: str  # what was asked for
    passed: bool
    found: str  # what the log holds instead


@dataclass(frozen=True, repr=False)
class ExerciseResult:
    """What `check_exercise()` found. It shows itself, and is true when the exercise passed."""

    exercise: str
    title: str
    passed: bool
    checks: list[CheckResult]
    problem: str  # why there was nothing to check
    hint: str

    def __bool__(self) -> bool:
        return self.passed

    @property
    def _verdict(self) -> str:
        if self.passed:
            return "passed"
        done = sum(check.passed for check in self.checks)
        return (
            "not started" if self.problem else f"not yet, {done} of {len(self.checks)} checks pass"
        )

    def __repr__(self) -> str:
        title = f" ({self.title})" if self.title else ""
        lines = [f"Exercise {self.exercise}{title}: {self._verdict}"]
        lines += [f"  {self.problem}"] * bool(self.problem)
        for check, passed, found in self.checks:
            lines += [f"  [{'x' if passed else ' '}] {check}"]
            lines += [f"      Found: {found}"] * bool(found)
        lines += [f"  Hint: {self.hint}"] * bool(self.hint)
        return "\n".join(map(printable, lines))

    def _repr_html_(self) -> str:
        from tutor.views.pages import render

        return render("exercise.html", result=self)


def check_exercise(
    exercise: str,
    log_dir: str | os.PathLike[str],
    *,
    rubric: str | os.PathLike[str] | None = None,
) -> ExerciseResult:
    """Check an exercise's log, as in `check_exercise("3.2", "logs/3.2")`.

    The result shows what passed, what is missing and a hint, and `.passed` is the verdict.
    Unsolved or missing work is no error. `rubric` names a rubric file of your own.
    """
    name = str(exercise)
    numbered = NUMBERED.fullmatch(name)
    if rubric is None and numbered is None:
        raise TutorError(f"Name the exercise as in \"3.2\", not '{printable(name)}'.")
    exercises = load_rubric(numbered and numbered[1], rubric).exercises
    if name not in exercises:
        known = ", ".join(exercises)
        raise TutorError(printable(f"There is no exercise {name}. The exercises are {known}."))
    return check_folder(exercises[name], log_dir)


def check_folder(exercise: Exercise, log_dir: str | os.PathLike[str]) -> ExerciseResult:
    folder = Path(os.path.expanduser(log_dir))
    if not folder.exists():
        return unstarted(exercise, f"There is no folder {os.fspath(log_dir)} yet.")
    try:
        return judge(exercise, Work(folder, load_log(log_dir)))
    except (TutorError, OSError) as error:
        return unstarted(exercise, str(error))


def judge(exercise: Exercise, work: Work) -> ExerciseResult:
    results = [_result(check, work) for check in exercise.checks]
    failed = [check for check, r in zip(exercise.checks, results, strict=True) if not r.passed]
    log = work.log
    if failed and log.is_empty and not any(r.passed for r in results):
        if log.damaged_files:
            return unstarted(exercise, "Its event files are damaged. Run the exercise again.")
        return unstarted(exercise, UNFLUSHED if log.runs else "Its folder has no event files yet.")
    hint = (failed[0].hint or exercise.hint) if failed else ""
    return ExerciseResult(exercise.name, exercise.title, not failed, results, "", hint)


def unstarted(exercise: Exercise, problem: str) -> ExerciseResult:
    results = [CheckResult(check.says, False, "") for check in exercise.checks]
    return ExerciseResult(exercise.name, exercise.title, False, results, problem, exercise.hint)


def _result(check: Check, work: Work) -> CheckResult:
    faults = check.find_faults(work)
    more = [f"and {len(faults) - MOST_FAULTS:,} more"] * (len(faults) > MOST_FAULTS)
    return CheckResult(check.says, not faults, printable("; ".join(faults[:MOST_FAULTS] + more)))
