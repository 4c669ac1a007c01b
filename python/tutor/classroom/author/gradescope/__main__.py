"""Mark ROOT/submission by ROOT/source/rubric.yml, and write ROOT/results/results.json."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tutor.classroom.grading.marking import mark_folder
from tutor.classroom.rubric.reading import load_rubric
from tutor.classroom.rubric.result import CheckLine, ExerciseResult


def main(root: Path) -> None:
    rubric = load_rubric(None, root / "source" / "rubric.yml")
    marks = mark_folder(rubric, root / "submission")
    tests = [test for result in marks.results.values() for test in _tests(result)]
    notes = [*marks.problems]
    if by_hand := sum(c.worth or 0 for e in rubric.exercises.values() for c in e.by_hand.values()):
        notes.append(f"Points that your instructor can add by hand: {by_hand:g}.")
    results = {
        "score": round(sum(result.score for result in marks.results.values()), 6),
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
