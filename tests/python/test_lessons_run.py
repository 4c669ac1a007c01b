"""Every lesson, in the real Python and R kernels."""

import os
import shutil

import pytest

import tutor
from lesson_harness import run_as_written, run_every_answer
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths, read_lesson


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


@pytest.mark.parametrize("path", lesson_paths(), ids=lambda path: path.stem)
def test_lesson(path, tmp_path):
    lesson = read_lesson(path)
    for language in LANGUAGES:
        if os.getenv("TUTOR_LESSONS_AS_WRITTEN"):
            run_as_written(lesson, language, tmp_path / "unsolved" / language, solutions=False)
            run_as_written(lesson, language, tmp_path / language, solutions=True)
        else:
            run_every_answer(lesson, language, tmp_path / language)
    assert_twin_logs(lesson, tmp_path)
    assert_full_marks(lesson, tmp_path)
