import pytest

import tutor
from demos import ROOT
from tutor.classroom.lessons.source import lesson_paths
from tutor.classroom.lessons.translation import PAGES
from tutor.classroom.rubric.reading import load_rubric
from tutor.classroom.student.packing import find_notebook
from tutor.cli import main

NOTEBOOKS = ROOT / "notebooks"
LESSONS = len(lesson_paths())


def test_both_languages_get_the_committed_notebooks(tmp_path):
    folder = tmp_path / "수업 1"
    written = tutor.copy_lessons(str(folder))
    assert len(written) == 2 * LESSONS
    for path in written:
        assert path.read_text("utf-8") == (NOTEBOOKS / path.relative_to(folder)).read_text("utf-8")


def test_a_students_work_stays_and_a_missing_lesson_comes_back(tmp_path):
    first, second, *_ = tutor.copy_lessons(tmp_path, language="R")
    first.write_text("my work")
    second.unlink()
    assert tutor.copy_lessons(tmp_path, language="r") == [second]
    assert first.read_text() == "my work"


@pytest.mark.parametrize("format", ["ipynb", "qmd"])
@pytest.mark.parametrize(("first", "then"), [(None, "ko"), ("ko", "ru"), ("ru", "es")])
def test_a_translation_goes_beside_lessons_in_another_language(
    tmp_path, caplog, format, first, then
):
    options = {"language": "r", "format": format}
    before = {p: p.read_bytes() for p in tutor.copy_lessons(tmp_path, locale=first, **options)}
    written = tutor.copy_lessons(tmp_path, locale=then, **options)
    original, copy = (tmp_path / "r" / f"01-graphs{end}.{format}" for end in ("", f"-{then}"))
    assert len(written) == LESSONS + len(PAGES)
    assert {path: path.read_bytes() for path in before} == before
    assert "set_locale" in copy.read_text("utf-8")
    assert f"beside them, with names such as {copy.name}." in caplog.text
    assert find_notebook(load_rubric(1, None), [copy.parent], "01.yml") == original
    copy.write_text("my work")
    for locale in (first, then):
        assert tutor.copy_lessons(tmp_path, locale=locale, **options) == []
    assert copy.read_text() == "my work"


def test_solutions_get_a_folder_of_their_own(tmp_path):
    unsolved = tutor.copy_lessons(tmp_path, language="r", format="qmd")[0]
    solved = tutor.copy_lessons(tmp_path, language="r", format="qmd", solutions=True)[0]
    assert solved == tmp_path / "r-solutions" / "01-graphs.qmd"
    answer = 'difference <- tf$subtract(7L, 3L, name = "difference")'
    assert answer in solved.read_text("utf-8")
    assert answer not in unsolved.read_text("utf-8")


@pytest.mark.parametrize("options", [{"language": "julia"}, {"format": "pdf"}])
def test_a_bad_option_writes_nothing(tmp_path, options):
    with pytest.raises(tutor.TutorError, match="Choose"):
        tutor.copy_lessons(tmp_path, **options)
    assert not list(tmp_path.iterdir())


def test_the_command_says_what_was_new(tmp_path, capsys):
    assert main(["lessons", str(tmp_path), "--language", "python"]) == 0
    assert "01-graphs.ipynb" in capsys.readouterr().out
    assert main(["lessons", str(tmp_path)]) == 0
    counts = f"New lessons: {LESSONS}. Already there, and left as they are: {LESSONS}."
    assert counts in capsys.readouterr().out


def test_a_file_in_place_of_the_folder_is_a_clear_error(tmp_path, capsys):
    (tmp_path / "course").write_text("notes")
    assert main(["lessons", str(tmp_path / "course")]) == 2
    assert "cannot be written: Not a directory" in capsys.readouterr().err
    assert (tmp_path / "course").read_text() == "notes"
