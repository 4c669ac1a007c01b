import yaml

from tools.record_solutions import in_both, with_records

RUBRIC = """\
version: 2
exercises:
  "1.1":
    hint: &same Try again.
    checks:
      # A comment.
      - scalar: loss
    solution:
      old: [gone]
  "1.2":
    hint: *same
    checks:
      - scalar: loss
"""


def test_only_what_both_languages_write_is_recorded():
    assert in_both({"a": ["x", "y"], "b": ["x"]}, {"a": ["y", "z"]}) == {"a": ["y"]}


def test_recording_replaces_the_old_record_and_nothing_else():
    many = [f"layer{number}/weights/summaries/mean" for number in range(9)]
    records = {"1.1": {".": ["a, b: c", "0.5"], "train": many}, "1.2": {"rate_0.1": many}}
    text = with_records(RUBRIC, records)
    exercises = yaml.safe_load(text)["exercises"]
    assert {name: exercise["solution"] for name, exercise in exercises.items()} == records
    assert text.count(many[0]) == 1
    assert with_records(text, records) == text
    bare = with_records(text, {"1.1": {}, "1.2": {}})
    assert bare == RUBRIC.replace("    solution:\n      old: [gone]\n", "")
