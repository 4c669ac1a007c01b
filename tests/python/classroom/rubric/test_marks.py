"""Version 2: marks for single checks, hidden checks, marks by hand, best runs and references."""

import math

import pytest

import event_files as ev
from tutor import TutorError
from tutor.classroom.rubric.editions import student_edition, whole_edition
from tutor.classroom.rubric.judging import check_folder
from tutor.classroom.rubric.reading import parse_rubric
from tutor.logs import load_log

MARKED = """\
version: 2
exercises:
  "1.10":
    points: 10
    checks:
      - {runs: slow, worth: 1}
      - {run: slow, scalar: loss, last: {below: 0.1}, worth: 2, hint: Go on.}
      - &secret {run: fast, scalar: loss, last: {below: 0.777}, worth: 3, hidden: true, hint: Psst.}
      # The limit is 0.777.
      - {by_hand: why, worth: 1.5, says: the choice is explained}
      - {runs: fast}
      - {<<: *secret, worth: 0}
"""


@pytest.fixture
def log(tmp_path):
    for run, losses, accuracy in [("slow", [1, 0.9, 0.8], 0.9), ("fast", [1, 0.5, 0.25], 0.7)]:
        ev.write_events(tmp_path / run, ev.scalars("loss", losses), ev.scalars("acc", [accuracy]))
    ev.write_events(tmp_path / "wild", ev.scalars("loss", [1, math.nan, math.nan]))
    return tmp_path


def one(checks, version=2):
    return parse_rubric(f"version: {version}\nexercises: {{x: {{checks: [{checks}]}}}}", "r.yml")


def judged(rubric, folder):
    return check_folder(next(iter(rubric.exercises.values())), folder)


def test_each_check_earns_its_own_marks(log, snapshot):
    result = judged(parse_rubric(MARKED, "r.yml"), log)
    assert (result.score, result.max_score, result.unmarked) == (6.5, 10, ["why"])
    marked = result.with_hand_mark("why", 1, "Nearly.")
    assert (marked.score, marked.unmarked, marked.passed) == (7.5, [], False)
    assert str(marked) == snapshot


def test_students_get_the_same_marks_and_nothing_hidden(log, snapshot):
    whole = parse_rubric(MARKED, "r.yml")
    text = student_edition(whole)
    assert not any(secret in text for secret in ("777", "Psst", "secret", "hidden"))
    public = parse_rubric(text, "public.yml")
    result = judged(public, log)
    assert result.lines == [line for line in judged(whole, log).lines if not line.hidden]
    assert (result.score, result.max_score, result.withheld) == (3.5, 10, 3)
    assert str(result) == snapshot
    with pytest.raises(TutorError, match="students' edition"):
        public.require_whole()


def test_marks_that_a_hidden_check_shares_are_not_promised(log):
    whole = one("{runs: slow}, {runs: none, hidden: true}")
    assert judged(parse_rubric(student_edition(whole), "p"), log).score == 0
    only = parse_rubric(student_edition(one("{runs: none, hidden: true}")), "p")
    assert not judged(only, log).passed
    assert judged(only, log).score == 0


def test_an_exercise_that_is_all_by_hand_needs_no_log(tmp_path):
    result = judged(one("{by_hand: essay, worth: 4}"), tmp_path / "none")
    assert (result.problem, result.passed, result.score) == ("", False, 0)
    assert result.with_hand_mark("essay", 4).score == 4


@pytest.mark.parametrize(
    ("check", "passes"),
    [
        ("best_run: '*', scalar: loss, last: {below: 0.3}", True),
        ("best_run: 's*', scalar: loss, last: {below: 0.3}", False),
        ("best_run: '*', by: {highest: acc}, scalar: loss, last: {below: 0.3}", False),
        ("best_run: '*', by: {lowest: loss}, scalar: acc, last: 0.7", True),
        ("best_run: '*', by: {lowest: none}, scalar: acc", False),
        ("best_run: '*', inspect: healthy", True),
        ("run: [none, fast, slow], scalar: acc, last: 0.7", True),
        ("run: [slow, fast], scalar: acc, last: 0.7", False),
        ("run: '*', inspect: healthy", False),
        ("run: fast, scalar: loss, values: 3, turns: 0, multiple_of: 0.25", True),
        ("run: slow, scalar: loss, multiple_of: 0.1", True),
        ("run: slow, scalar: loss, multiple_of: 0.25", False),
        ("run: wild, scalar: loss, values: {at_least: 2}", False),
    ],
)
def test_best_runs_and_measures(log, check, passes):
    assert judged(one(f"{{{check}}}"), log).passed == passes


@pytest.mark.parametrize(
    ("tolerance", "losses", "passes"),
    [
        ("within: 0", [1, 0.5, 0.25], True),
        ("within: 0.1", [1.1, 0.4, 0.3, 9], True),
        ("within: 0.1", [1, 0.65, 0.25], False),
        ("within: 0.1", [1, 0.5], False),
        ("within: 0.1", [1, math.nan, 0.25], False),
        ("within: 0.1", [1, 0.9, 0.8], False),  # the curve of the solution's other run
        ("rtol: 0.1", [1.1, 0.5, 0.27], True),
        ("rtol: 0.1", [1, 0.5, 0.3], False),
        ("within: 0.1, from_step: 1", [5, 0.5, 0.25], True),
        ("within: 0.1, from_step: 9", [1, 0.5, 0.25], False),
    ],
)
def test_a_curve_follows_the_solutions(log, tmp_path_factory, tolerance, losses, passes):
    source = one(f"{{scalar: loss, follows: {{{tolerance}}}}}")
    with pytest.raises(TutorError, match="not recorded"):
        source.require_whole()
    rubric = parse_rubric(whole_edition(source, {"x": "."}, {"x": load_log(log)}), "whole.yml")
    rubric.require_whole()
    mine = tmp_path_factory.mktemp("mine")
    ev.write_events(mine / "fast", ev.scalars("loss", losses))
    assert judged(rubric, mine).passed == passes


@pytest.mark.parametrize(
    ("check", "passes"),
    [
        ("same: [add, twin]", True),
        ("same: [add, twin], from_step: 0", True),
        ("same: [add, mul]", False),
        ("same: [none, neither]", False),
        ("different: [add, mul]", True),
        ("different: [add, twin]", False),
        ("different: [add, none]", False),
    ],
)
def test_a_comparison_can_include_the_computation(tmp_path, check, passes):
    for run, op in {
        "add": "AddV2",
        "twin": "AddV2",
        "mul": "Mul",
        "none": "",
        "neither": "",
    }.items():
        graph = ev.graph(("x", "Placeholder", []), ("y", op, ["x", "x"]))
        ev.write_events(tmp_path / run, ev.scalars("loss", [1]), [graph] * bool(op))
    assert judged(one(f"{{{check}, graph: true}}"), tmp_path).passed == passes


def test_a_symptom_counts_although_its_cause_has_taken_its_place(tmp_path):
    ev.write_events(tmp_path / "flat", ev.scalars("loss", [2.3] * 9), ev.scalars("acc", [0.1] * 9))
    ev.write_events(tmp_path / "wild", ev.scalars("loss", [2, 900, float("nan")]))
    for run, symptom in {"flat": "not-learning", "wild": "non-finite"}.items():
        assert judged(one(f"{{inspect: {symptom}}}"), tmp_path / run).passed
        assert not judged(one("{inspect: healthy}", 1), tmp_path / run).passed


def test_version_1_does_not_see_newer_findings(tmp_path):
    ev.write_events(tmp_path, ev.scalars("hidden/activations/dead_units", [0, 0.5] + [1] * 28))
    assert judged(one("{inspect: dead-units}", 1), tmp_path).passed
    assert judged(one("{inspect: healthy}", 1), tmp_path).passed
    assert not judged(one("{inspect: healthy}", 2), tmp_path).passed


@pytest.mark.parametrize(
    "check", ["{inspect: healthy, allow: truncated}", "{either: [{runs: x}, {inspect: healthy}]}"]
)
def test_the_upgrade_of_version_1_reaches_each_check_and_is_written_out(tmp_path, check):
    ev.write_events(tmp_path, ev.scalars("hidden/activations/dead_units", [0, 0.5] + [1] * 28))
    written = parse_rubric(student_edition(one(check, 1)), "r.yml")
    assert written.text.startswith("version: 2")
    assert judged(one(check, 1), tmp_path).passed and judged(written, tmp_path).passed
    ev.write_events(tmp_path / "more", ev.scalars("loss", [1, float("nan")]))
    assert not judged(one(check, 1), tmp_path).passed and not judged(written, tmp_path).passed


@pytest.mark.parametrize("version", [1, 2])
def test_a_trend_needs_two_steps(tmp_path, version):
    ev.write_events(tmp_path, ev.scalars("loss", [3, 2, 1], [0, 0, 0]))
    assert not judged(one("{scalar: loss, trend: falls}", version), tmp_path).passed


def test_mistakes(snapshot):
    def message(text):
        with pytest.raises(TutorError) as error:
            parse_rubric(text, "r.yml") if text.startswith("version") else one(text)
        return str(error.value)

    mistakes = [
        MARKED.replace("points: 10", "points: 7"),
        MARKED.replace("{runs: fast}", "{runs: fast, worth: 1}"),
        "{runs: a, worth: -1}",
        "{runs: a, hidden: maybe}",
        "{by_hand: why}",
        "{by_hand: true, worth: 1}",
        "{by_hand: a, worth: 1}, {by_hand: a, worth: 1}",
        "{either: [{runs: a, hidden: true}]}",
        "{scalar: a, run: a, best_run: b}",
        "{scalar: a, by: {highest: b}}",
        "{scalar: a, follows: solution}",
    ]
    assert [message(text) for text in mistakes] == snapshot
