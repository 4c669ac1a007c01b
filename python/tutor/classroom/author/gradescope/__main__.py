"""Mark ROOT/submission by ROOT/source/rubric.yml, and write ROOT/results/results.json."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tutor.classroom.grading.attempts import Attempt
from tutor.classroom.grading.combine import Grade, combine
from tutor.classroom.grading.folders import exercise_folders
from tutor.classroom.grading.hand_ins import HandIn
from tutor.classroom.grading.mark import Marker
from tutor.classroom.grading.students import Student
from tutor.classroom.grading.tree import Address, disk_entries
from tutor.classroom.rubric.reading import load_rubric
from tutor.classroom.rubric.result import CheckLine, ExerciseResult


def main(root: Path) -> None:
    rubric = load_rubric(None, root / "source" / "rubric.yml")
    marker, upload = Marker(rubric, exercise_folders(rubric)), (root / "submission").resolve()
    hand_in, grade = HandIn((upload.name,), Address(upload)), Grade(Student(""), [])
    combine(grade, [Attempt(hand_in, marks) for marks in marker.mark(disk_entries(upload))], marker)
    tests = [test for result in grade.results.values() for test in _tests(result)]
    notes = [*grade.unread, *grade.advice]
    if by_hand := sum(c.worth or 0 for e in rubric.exercises.values() for c in e.by_hand.values()):
        notes.append(f"Points that your instructor can add by hand: {by_hand:g}.")
    results = {
        "score": grade.score,
        "output": "\n".join(notes),
        "tests": [test | {"number": str(number)} for number, test in enumerate(tests, 1)],
    }
    (root / "results").mkdir(exist_ok=True)
    (root / "results" / "results.json").write_text(json.dumps(results, indent=1))


def _tests(result: ExerciseResult) -> Iterator[dict[str, Any]]:
    """One for each check, and one for the marks that checks earn together."""
    lines = [line for line in result.lines if not line.by_hand]
    for line in lines:
        found = result.problem or (line.found and f"Found: {line.found}")
        hint = f"Hint: {line.hint}" if line.hint and not line.passed else ""
        yield _test(result, line, "\n".join(filter(None, [found, hint])))
    if result.shared:
        sharing = [line for line in lines if line.worth is None]
        together = CheckLine(
            "all checks that have no points of their own",
            all(line.passed for line in sharing),
            worth=result.shared,
            earned=result.shared_score,
            hidden=any(line.hidden for line in sharing),
        )
        yield _test(result, together, "")


def _test(result: ExerciseResult, line: CheckLine, output: str) -> dict[str, Any]:
    return {
        "name": f"Exercise {result.exercise}: {line.says}",
        "score": line.earned,
        "max_score": line.worth or 0,
        "status": "passed" if line.passed else "failed",
        "output": output,
        "visibility": "after_published" if line.hidden else "visible",
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
