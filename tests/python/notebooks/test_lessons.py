"""Every lesson, in the real Python and R kernels. A test checks much, as a run is slow."""

import shutil

import pytest

import lesson_10_claims
import lesson_11_claims
import lesson_claims
import tutor
from lesson_forgery import constant_copies
from lesson_harness import WHOLE, carry_on_after_a_restart, run_every_answer, run_solved_notebook
from tutor.classroom.grading.flags import flags_of
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths, read_lesson
from tutor.classroom.rubric.reading import load_rubric
from tutor.logs import load_log

pytestmark = pytest.mark.slow
CLAIMS = lesson_claims.CLAIMS | {10: lesson_10_claims.claims, 11: lesson_11_claims.claims}


def log_folders(root, number):
    found = [*root.glob(f"logs/{number}/*"), *root.glob(f"logs/{number}.*")]
    return sorted(path.relative_to(root).as_posix() for path in found if path.is_dir())


def assert_twin_logs(lesson, root):
    folders = log_folders(root / "python", lesson.number)
    assert folders == log_folders(root / "r", lesson.number)
    assert {f"logs/{exercise}" for exercise in lesson.exercises} <= set(folders)
    for folder in folders:
        options = {"level": "values"} | lesson.exceptions.get(folder, {})
        options.pop("why", None)
        if options["level"] != "none":
            result = tutor.validate_logs(root / "python" / folder, root / "r" / folder, **options)
            assert result.ok, f"{folder} differs between Python and R:\n{result}"


def assert_full_marks(lesson, root):
    (root / "class").mkdir()
    for language in LANGUAGES:
        hand_in = root / language / f"lesson-{lesson.number}.zip"
        shutil.copy(hand_in, root / "class" / f"{language}.zip")
    grades = tutor.grade_submissions(root / "class", lesson=lesson.number, output=root / "g.csv")
    assert list(grades.score == grades.max_score) == [True, True], grades.to_string()


def assert_solutions_are_recorded(lesson, root):
    again = f"Run: python3 run.py exec python tools/record_solutions.py {lesson.number}"
    for name, exercise in load_rubric(lesson.number, None).exercises.items():
        # Each version of Keras has its own names for the histograms of its TensorBoard callback.
        recorded = {
            (run, tag)
            for run, tags in exercise.solution.items()
            for tag in tags
            if not (name == "5.2" and tag.endswith("/histogram"))
        }
        assert recorded, again
        for language in LANGUAGES:
            runs = load_log(root / language / "logs" / name).runs.values()
            assert recorded <= {(run.name, tag) for run in runs for tag in run.series}, again


def assert_no_right_answer_is_flagged(lesson, tried):
    exercises = load_rubric(lesson.number, None).exercises
    for answer, log in tried:
        if answer.is_right:
            result = tutor.check_exercise(answer.exercise, log)
            assert flags_of(exercises[answer.exercise], load_log(log), result) == [], answer.code


def hints_for(tried):
    """Judges each answer. For each mistake, gives the check that fails first, and the hint."""
    hints = {}
    for answer, log in tried:
        result = tutor.check_exercise(answer.exercise, log)
        assert result.passed == answer.is_right, f"{answer.code}\n\nwas judged so:\n{result}"
        lines = str(result).replace(str(log), "").splitlines()
        assert len(lines) <= 12 and max(map(len, lines)) <= 240, f"Too long:\n{result}"
        if not result.passed:
            failed = next(check for check in result.checks if not check.passed)
            assert result.problem or failed.found, f"It does not say what it found:\n{result}"
            told = {"wanted": failed.check, "hint": result.hint}
            given = hints.setdefault(answer.exercise, {}).setdefault(answer.name, told)
            assert told == given, f"{answer.exercise}: the languages get different hints"
    return hints


def assert_every_known_mistake_was_made(lesson, hints):
    """So the signs of each were seen in a real log."""
    for name, exercise in load_rubric(lesson.number, None).exercises.items():
        known = {mistake.hint for check in exercise.checks for mistake in check.mistakes}
        assert known <= {told["hint"] for told in hints[name].values()}, name


def assert_constants_fail(lesson, logs, folder):
    for exercise in lesson.exercises:
        for name, forged in constant_copies(logs / exercise, folder / exercise):
            assert not tutor.check_exercise(exercise, forged).passed, f"{exercise} with {name}"


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_lesson(path, tmp_path, snapshot):
    lesson = read_lesson(path)
    tried = [run_every_answer(lesson, language, tmp_path / language) for language in LANGUAGES]
    tried = [answer for by_language in tried for answer in by_language]
    hints = hints_for(tried)
    assert_every_known_mistake_was_made(lesson, hints)
    assert_solutions_are_recorded(lesson, tmp_path)
    assert_no_right_answer_is_flagged(lesson, tried)
    assert_twin_logs(lesson, tmp_path)
    assert_full_marks(lesson, tmp_path)
    logs = tmp_path / "python" / "logs"
    assert_constants_fail(lesson, logs, tmp_path / "forged")
    if lesson.number in CLAIMS:
        CLAIMS[lesson.number](logs / str(lesson.number))
    assert hints == snapshot


@pytest.mark.release
@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_a_student_carries_on_after_a_restart(path, tmp_path):
    lesson = read_lesson(path)
    for language in LANGUAGES if WHOLE else ["r" if lesson.number in (1, 5) else "python"]:
        run_solved_notebook(lesson, language, tmp_path / language)
        carry_on_after_a_restart(lesson, language, tmp_path / language)
