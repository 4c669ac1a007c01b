"""A hint that names a mistake is shown only when the log shows that mistake."""

import pytest

from event_files import scalars, write_events
from tutor import TutorError, check_exercise
from tutor.classroom.rubric.editions import student_edition
from tutor.classroom.rubric.reading import parse_rubric

RUBRIC = """
version: 2
exercises:
  x:
    checks:
      - scalar: loss
        steps: 3
        hint: See section 2.
        mistakes:
          - when: [{scalar: loss, points: 3}, {scalar: loss, steps: 1}]
            hint: The step never changes.
          - when: {scalar: loss, points: 2}
            hint: One point is missing.
      - scalar: loss
        last: 1
        hidden: true
        mistakes: {when: {scalar: loss, last: 7}, hint: A secret.}
"""


def check(folder, rubric=RUBRIC):
    (folder / "r.yml").write_text(rubric)
    return check_exercise("x", folder / "log", rubric=folder / "r.yml")


@pytest.mark.parametrize(
    ("tag", "steps", "hint"),
    [
        ("loss", [0, 0, 0], "The step never changes."),
        ("loss", [0, 1], "One point is missing."),
        ("loss", [0, 0, 0, 0], "See section 2."),
        ("cost", [0, 0, 0], "See section 2."),
        ("loss", [0, 1, 2], ""),
    ],
)
def test_the_hint_is_that_of_the_mistake_in_the_log(tmp_path, tag, steps, hint):
    write_events(tmp_path / "log", scalars(tag, [1] * len(steps), steps))
    assert check(tmp_path).hint == hint


def test_the_students_edition_keeps_them_but_for_those_of_hidden_checks(tmp_path):
    edition = student_edition(parse_rubric(RUBRIC, "r.yml"))
    assert "secret" not in edition
    write_events(tmp_path / "log", scalars("loss", [1, 1, 1], [0, 0, 0]))
    assert check(tmp_path, edition).hint == "The step never changes."


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("when: {scalar: loss, last: 7}, ", "", "line 17.*needs both 'when' and 'hint'"),
        ("last: 7", "lats: 7", "line 17.*Did you mean 'last'"),
        ("last: 7", "follows: {within: 1}", "line 17.*no curve is recorded"),
        ("last: 7", "worth: 1", "line 17.*'worth' cannot stand under"),
    ],
)
def test_a_mistake_in_the_list_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(TutorError, match=message):
        check(tmp_path, RUBRIC.replace(old, new))
