"""An exercise is judged on its own folder only."""

import pytest

from class_work import files_of, graded, lay_out, zipped
from event_files import scalars, write_events
from tutor import TutorError

pytestmark = pytest.mark.slow
SOURCE = """\
version: 2
exercises:
  baseline:
    checks: [{scalar: loss, worth: 3}]
  compare:
    checks: [{runs: [baseline, tuned], worth: 1}]
"""
BUILT = SOURCE.replace("baseline:", "baseline:\n    folder: baseline")
BUILT = BUILT.replace("compare:", "compare:\n    folder: compare")


def scores(tmp_path, rubric, files=(), **students):
    for number, (student, runs) in enumerate(students.items()):
        for run in runs:
            write_events(tmp_path / student / run, scalars("loss", [1, 0.1]), time=number)
        content = zipped(files_of(tmp_path / student) | dict(files))
        lay_out(tmp_path / "class", {f"{student}.zip": content})
    rows = graded(tmp_path / "class", tmp_path / "out", rubric)
    return [row["score"] for row in rows.values()]


@pytest.mark.parametrize("rubric", [SOURCE, BUILT], ids=["source", "built"])
@pytest.mark.parametrize("top", ["logs", "Desktop/compare/logs", "."])
def test_no_marks_for_an_exercise_that_was_never_done(tmp_path, rubric, top):
    one, two = [f"{top}/baseline"], [f"{top}/compare/baseline", f"{top}/compare/tuned"]
    assert scores(tmp_path, rubric, a=one, b=two, c=one + two) == ["3", "1", "4"]


def test_nor_for_a_run_in_an_exercise_that_the_rubric_has_lost(tmp_path):
    manifest = {"tutor-hand-in.json": '{"version": 1}'}
    rubric = BUILT[: BUILT.index("  compare:")]
    assert scores(tmp_path, rubric, manifest, a=["logs/compare/baseline"]) == ["0"]


def test_plain_logs_are_judged_whole(tmp_path):
    assert scores(tmp_path, SOURCE, a=["train"], b=["logs/r/train"]) == ["3", "3"]


def test_a_rubric_that_may_mean_either_is_refused_by_name(tmp_path):
    with pytest.raises(TutorError, match="rubric.yml does not say where .* lies in b.zip/logs/try"):
        scores(tmp_path, SOURCE, a=["logs/baseline"], b=["logs/try"])
    assert not (tmp_path / "out/grades.csv").exists()


def test_beside_its_source_a_rubric_is_always_read_as_built(tmp_path):
    blocks = "".join(f"```python {role} baseline\nx\n```\n\n" for role in ("starter", "solution"))
    lay_out(tmp_path / "out", {"rubric.md": f"---\nversion: 1\n---\n# Lab\n\n{blocks}".encode()})
    assert scores(tmp_path, SOURCE, a=["logs/try"]) == ["0"]


def test_nor_does_a_run_count_that_lies_in_the_folder_of_an_essay(tmp_path):
    rubric = BUILT + "  essay: {folder: essay, checks: [{by_hand: style, worth: 1}]}\n"
    assert scores(tmp_path, rubric, a=["logs/essay/baseline"]) == ["0"]
