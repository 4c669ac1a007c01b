import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from class_work import RUBRIC
from demos import ROOT
from tutor import TutorError
from tutor.checks.diagnose.findings import CODES
from tutor.classroom.rubric.conditions import Word
from tutor.classroom.rubric.editions import student_edition, whole_edition
from tutor.classroom.rubric.reading import load_rubric, parse_rubric

DOCS = ROOT / "docs"


def outline(rubric):
    return [
        (e.name, e.title, e.points, e.folder, [(c.describe(), c.hint) for c in e.checks])
        for e in rubric.exercises.values()
    ]


def test_names_stay_text_and_numbered_ones_name_their_folder():
    rubric = parse_rubric(RUBRIC + "  health: {checks: {inspect: healthy}}\n", "r.yml")
    assert {name: e.folder for name, e in rubric.exercises.items()} == {
        "9.1": "9.1",
        "9.10": "9.10",
        "health": ".",
    }
    assert rubric.max_score == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("last: {b", "lats: {b", "line 10, column 36: 'lats' is not a key .* Did you mean 'last'"),
        ("scalar: loss", "scaler: loss", "line 10, column 22: .* Did you mean 'scalar'"),
        ("below: 0.2", "below: low", "line 10, column 50: expected a number.* found 'low'"),
        ("below: 0.2", "below: 0,2", "line 10, column 52: '2' is not a key of a condition"),
        ("below: 0.2", "about: 0.2", "line 10, column 42: 'about' and 'within' go together"),
        ("{below: 0.2}", "{}", "line 10, column 42: this condition is empty"),
        ("last: 63", "last: ", "line 13, column 31: expected a number.* found nothing"),
        ("last: 63", "trend: up", "line 13, .* Use rises, falls, flat"),
        ("last: 63", "image: x", "line 13, column 26: this check has both 'scalar' and 'image'"),
        ("scalar: answer, ", "", "line 13, column 9: this check has no subject"),
        ("runs: [train]", "inspect: [stuck]", "line 8, .* Did you mean 'stuck-step'"),
        ("runs: [train]", "same: [a, a]", "line 8, .* two different runs"),
        ("runs: [train]", "same: a", "line 8, .* two names"),
        ("runs: [train]", "runs: *train", "line 8, column 15: this is not YAML"),
        ("    points", "\tpoints", "line 6, column 1: .* Indent with spaces"),
        ("points: 2", "points: -2", "line 6, column 13: points cannot be negative"),
        ("points: 2", "folder: ../x", "line 6, column 13: name a folder inside"),
        ("points: 2", "name: x", "line 6, column 5: 'name' is not a key of an exercise"),
        ("points: 2", "solution: [a]", "line 6, column 15: expected keys with values.* a list"),
        ("points: 2", "<<: 2", "line 6, column 9: '<<' takes keys with values"),
        ("points: 2", "null: 2", "line 6, column 5: a key must be text"),
        ("last: 63", "at: {end: 63}", "line 13, column 31: expected a number.* found 'end'"),
        ("last: 63", "<<: {last: x}", "line 13, column 37: expected a number.* found 'x'"),
        ("checks:\n      - {scalar: answer, last: 63}", "points: 1", "line 11, .* needs 'checks:'"),
        ("9.10:", "9.1:", "line 11, column 3: '9.1' stands here a second time"),
        ("      - {scalar: answer, last: 63}\n", "", "line 12, .* at least one entry"),
        ("version: 2\n", "", "line 1, column 1: a rubric needs the line 'version: 2'"),
        ("version: 2", "version: 3\nnew: key", "line 1, column 10: .* Update tutor"),
        ("Falling", "Fall\x1bing", "line 2, column 12: remove this control character"),
    ],
)
def test_a_mistake_is_named_with_its_place(old, new, message):
    assert old in RUBRIC
    with pytest.raises(TutorError, match=f"^r.yml, {message}"):
        parse_rubric(RUBRIC.replace(old, new), "r.yml")


def test_aliases_work_but_cannot_run_away():
    shared = "version: 1\nexercises: {a: &a {points: 2, checks: {runs: x}}, b: {<<: *a, points: 3}}"
    assert parse_rubric(shared, "r.yml").max_score == 5
    doubling = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    for text in ("a0: &a0 x\n" + doubling, "a: &a [*a]", "[" * 5000):
        with pytest.raises(TutorError, match="at most 100,000 parts|nests too deeply"):
            parse_rubric(text, "r.yml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_rubric_from_notepad_reads_like_a_clean_one(tmp_path, encoding):
    text = RUBRIC.replace("Train for longer.", "Réessayez – it’s close")
    pasted = f"```yaml\n{text}```".replace(": ", ":\xa0").replace("\n", "\r\n")
    (tmp_path / "r.yml").write_bytes(pasted.encode(encoding))
    assert outline(load_rubric(None, tmp_path / "r.yml")) == outline(parse_rubric(text, "r.yml"))


def test_files_and_lessons_that_cannot_be_used(tmp_path):
    (tmp_path / "big.yml").write_text("#" * 1_000_001)
    (tmp_path / "empty.yml").touch()
    for name, message in {"big": "1 MB", "empty": "is empty", "none": "Cannot read"}.items():
        with pytest.raises(TutorError, match=message):
            load_rubric(None, tmp_path / f"{name}.yml")
    for lesson, message in {99: "no lesson 99", "three": "whole number", 3.5: "whole"}.items():
        with pytest.raises(TutorError, match=message):
            load_rubric(lesson, None)


def test_the_documented_examples_and_findings_are_real():
    for page in ("rubrics.md", "grading.md", "assignments.md"):
        for block in re.findall(r"```yaml\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL):
            if not block.startswith("version"):
                block = "version: 2\nexercises:\n x:\n  checks:\n" + re.sub("(?m)^", "   ", block)
            assert parse_rubric(block, page).max_score > 0
    findings = "".join((DOCS / page).read_text("utf-8") for page in ("inspect.md", "dashboards.md"))
    codes = re.findall(r"(?m)^\| `([a-z-]+)` \| (?:error|warning|note)", findings)
    assert set(codes) == set(CODES)


@pytest.mark.parametrize("text", ["0123", "no", "1e-3", ".", "2024-01-02", "3.10", "'null'", "''"])
def test_text_survives_an_edition(text):
    check = f"{{run: {text}, hparams: {{{text}: {text}}}}}"
    source = parse_rubric(f"version: 2\nexercises: {{{text}: {{checks: {check}}}}}", "r.yml")
    ((name, exercise),) = parse_rubric(student_edition(source), "r.yml").exercises.items()
    (check,) = exercise.checks
    spelled = text.strip("'")
    assert (name, check.run, check.hparams) == (spelled, (spelled,), {spelled: Word(spelled)})


EVERY_KEY = """\
version: 2
exercises:
  3.10: &first
    folder: logs/a
    solution: {.: [loss, 1e-3]}
    checks:
      - &runs {runs: [train, test], count: {not: 0}, worth: 1, hidden: yes, hint: Look.}
      - {<<: *runs, worth: 2}
      - {run: test, scalar: loss, trend: falls, at: {0: 1}, last: {above: {of: min, times: 2}}}
      - {scalar: loss, follows: {within: 0.1, curves: {train: {loss: {0: 2.5}}}}}
      - {best_run: "*", by: {lowest: loss}, image: digit, pixels: {"0,1": {about: 1, within: 0}}}
      - {text: why, last: {contains: rate, one_of: [no, 0123]}, words: 5}
      - graph: {edges: [[a, b]], nodes: {a: }, ops: {Mul: 1}, scopes: left}
      - either: [{hparams: {rate: }, distinct: 2}, {inspect: healthy, allow: truncated}]
      - {same: [a, b], graph: true, rtol: 1e-3}
      - {file: "*.tsv", content: x, says: a table}
      - {by_hand: why, worth: 2}
  other: {<<: *first, points: 9}
"""
WORDS = re.findall(r"[\w.-]+|\W", EVERY_KEY)
NAMES = [index for index, word in enumerate(WORDS) if word[0].isalnum()]
ODD = [*"[]{}:,-*&!?|\n", "", "[]", "{}", "~", "-1", "nan", "<<", "[a]", "{a: b}", '"\\ud800"']


def test_the_rubric_that_is_mutated_is_valid():
    assert parse_rubric(EVERY_KEY, "r").max_score == 15


@settings(max_examples=150)
@given(
    st.sampled_from(NAMES) | st.integers(0, len(WORDS) - 1),
    st.sampled_from(ODD) | st.sampled_from([WORDS[index] for index in NAMES]),
)
def test_a_mutated_rubric_is_refused_with_its_line_or_survives_a_dump(index, word):
    try:
        rubric = parse_rubric("".join([*WORDS[:index], word, *WORDS[index + 1 :]]), "r")
    except TutorError as error:
        assert re.match(r"r, line \d+, column \d+: .*[.?]$", str(error))
        return
    folders = {name: exercise.folder for name, exercise in rubric.exercises.items()}
    again = parse_rubric(whole_edition(rubric, folders, {}), "r")
    assert outline(again) == outline(rubric)
    for name, exercise in rubric.exercises.items():
        assert again.exercises[name].all_checks == exercise.all_checks
        assert again.exercises[name].solution == exercise.solution
