"""What `tutor assign` records of the solutions' logs."""

import pytest

from event_files import scalars, write_events
from tutor.classroom.author.assignment import read_assignment
from tutor.classroom.author.whole_rubric import (
    MAX_TAGS,
    logs_in,
    recorded_rubric,
    whole_rubric,
    with_solutions,
)
from tutor.classroom.rubric.editions import student_edition
from tutor.classroom.rubric.reading import load_rubric

CELLS = "```python starter {0}\npass\n```\n\n```python solution {0}\npass\n```\n\n"
SOURCE = "---\nversion: 1\n---\n# Work\n\n" + CELLS.format("a") + CELLS.format("b")
RUBRIC = "version: 2\nexercises: {a: {checks: {scalar: loss}}, b: {checks: {scalar: loss}}}\n"


@pytest.fixture
def assignment(tmp_path):
    (tmp_path / "hw.md").write_text(SOURCE)
    (tmp_path / "hw.yml").write_text(RUBRIC)
    return read_assignment(tmp_path / "hw.md", None)


def recorded(assignment, *languages):
    """Each language is given as its tags by folder. The rubric is read as grading reads it."""
    home, logs = assignment.source.parent, []
    for number, tags_by_folder in enumerate(languages):
        solved = home / str(number)
        for folder, tags in tags_by_folder.items():
            write_events(solved / "logs" / folder, *(scalars(tag, [1]) for tag in tags))
        logs.append(logs_in(assignment, solved))
    rubric = with_solutions(assignment, whole_rubric(assignment, logs[0]), logs)
    (home / "whole.yml").write_text(rubric.text, encoding="utf-8")
    return load_rubric(None, home / "whole.yml")


def solutions(rubric):
    return {name: exercise.solution for name, exercise in rubric.exercises.items()}


def test_names_are_recorded_as_they_are_and_stay_with_the_instructor(assignment):
    tags = ["secret", "0123", "no", "null", "*", "a: b", "손실"]
    rubric = recorded(assignment, {"a": [*tags, "padded "], "a/3.10": ["loss"], "a/empty": []})
    assert solutions(rubric) == {"a": {".": tags, "3.10": ["loss"]}, "b": {}}
    assert "secret" not in student_edition(rubric)
    assert "solution" not in student_edition(rubric)


def test_only_what_both_languages_wrote_is_recorded(assignment):
    python = {"a/train": ["loss", "acc"], "a/test": ["acc"], "a/more": ["loss"], "b": ["loss"]}
    r = {"a/train": ["rate", "loss"], "a/test": ["accuracy"]}
    assert solutions(recorded(assignment, python, r)) == {"a": {"train": ["loss"]}, "b": {}}


def test_a_rubric_without_curves_is_kept_for_a_build_without_a_run(assignment, tmp_path):
    recorded(assignment, {"a": ["loss"]})
    assert solutions(recorded_rubric(assignment, tmp_path / "whole.yml"))["a"] == {".": ["loss"]}


def test_an_exercise_with_very_many_tags_gets_no_record(assignment):
    many = [f"tag{number}" for number in range(MAX_TAGS + 1)]
    rubric = recorded(assignment, {"a": many, "b": ["loss"]})
    assert solutions(rubric) == {"a": {}, "b": {".": ["loss"]}}


def test_tags_never_make_the_rubric_too_large(assignment):
    long = [f"{number:01000}" for number in range(1001)]
    assert solutions(recorded(assignment, {"a": long})) == {"a": {}, "b": {}}
