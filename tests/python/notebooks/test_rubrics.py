"""The bundled rubrics, on stored hand-ins and on made-up logs. No lesson runs here.

HAND_INS holds what the solutions of 6e257af handed in.
Lesson 6's lacks the large data file of its checkpoint, which no check reads.
"""

import zipfile

import pytest

import tutor
from demos import ROOT
from event_files import graph, histogram, hparams, scalar, scalars, text, write_events
from lesson_forgery import constant_copies
from tutor.classroom.lessons.source import lesson_paths
from tutor.classroom.rubric.reading import load_rubric

HAND_INS = ROOT / "tests/released/6e257af/lesson_hand_ins"
CAUSES = {
    "8.1": "folder-reused",
    "8.2": "fixed-step",
    "8.3": "missing-value",
    "8.4": "mixed-labels",
    "8.5": "default-writer",
    "8.6": "two-writers",
    "8.7": "seen-data",
}


@pytest.mark.parametrize("lesson", range(1, len(lesson_paths()) + 1))
def test_every_check_says_what_it_wants_in_words_that_can_be_translated(lesson):
    for exercise in load_rubric(lesson, None).exercises.values():
        assert all(check.says for check in exercise.checks), exercise.name
        assert not exercise.hint, "It would show for every check that has no hint, fitting or not."


def stored(lesson, folder):
    file = HAND_INS / f"student_01-lesson-{lesson}.zip"
    with zipfile.ZipFile(file) as archive:
        archive.extractall(folder)
    return sorted((folder / "logs").iterdir())


@pytest.mark.parametrize(("lesson", "exercises"), [(1, 3), (2, 4), (4, 4), (5, 3), (6, 3), (7, 3)])
def test_a_stored_hand_in_keeps_full_marks(lesson, exercises, tmp_path):
    logs = stored(lesson, tmp_path)
    assert len(logs) == exercises
    for log in logs:
        result = tutor.check_exercise(log.name, log)
        assert result.passed, str(result)


def test_the_upgrade_step_for_lessons_3_and_8_gives_full_marks(tmp_path):
    for lesson in (3, 8):
        for log in stored(lesson, tmp_path / str(lesson)):
            result = tutor.check_exercise(log.name, log, rubric=HAND_INS / f"0{lesson}.yml")
            assert result.passed, str(result)


def test_lesson_3_wants_a_validation_run(tmp_path):
    log = stored(3, tmp_path)[1]
    assert not tutor.check_exercise("3.2", log).passed
    (log / "test").rename(log / "validation")
    assert tutor.check_exercise("3.2", log).passed


def test_no_sentence_stands_in_for_a_cause_in_lesson_8(tmp_path):
    for log in stored(8, tmp_path):
        (sentence,) = (log / "diagnosis").iterdir()
        write_events(sentence.parent, text("diagnosis", "a a a a a a", 0), name=sentence.name)
        failed = [c.check for c in tutor.check_exercise(log.name, log).checks if not c.passed]
        assert failed == ["a cause from the table is chosen", "it is the right cause"]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", range(1, 9))
def test_the_same_hand_in_with_constants_earns_nothing(lesson, tmp_path):
    for log in stored(lesson, tmp_path):
        if lesson == 3 and (log / "test").exists():
            (log / "test").rename(log / "validation")
        if lesson == 8:
            (sentence,) = (log / "diagnosis").iterdir()
            write_events(sentence.parent, text("cause", CAUSES[log.name], 0), name=sentence.name)
        assert tutor.check_exercise(log.name, log).passed
        for name, forged in constant_copies(log, tmp_path / "forged" / log.name):
            assert not tutor.check_exercise(log.name, forged).passed, f"{log.name} with {name}"


@pytest.mark.parametrize("accuracy", [7, 0.9])
@pytest.mark.parametrize("loss", [0, 0.2])
def test_lesson_3_without_a_network_earns_nothing(accuracy, loss, tmp_path):
    def values(tag, count):
        return histogram(tag, [(-1, 1, count)], 0)

    write_events(
        tmp_path / "3.1",
        [scalar(f"gradients/layer{n}/summaries/stddev", 0.01, 0) for n in (1, 2)],
        values("gradients/layer1/summaries/histogram", 78400),
        values("gradients/layer2/summaries/histogram", 1000),
    )
    write_events(
        tmp_path / "3.2/validation",
        scalar("cross_entropy", loss, 0),
        scalar("layer1/dead_units", 0, 0),
    )
    write_events(
        tmp_path / "3.3/validation",
        hparams({"examples": 200, "learning_rate": 0.002, "keep": 0.5}),
        scalar("cross_entropy", loss, 75),
    )
    write_events(tmp_path / "3.4/train", graph(*[(f"layer{n}/Relu", "Relu", []) for n in "123"]))
    write_events(
        tmp_path / "3.4/validation",
        values("layer2/weights/summaries/histogram", 3000),
        values("layer3/weights/summaries/histogram", 300),
        values("layer3/activations", 10),
        scalar("accuracy", accuracy, 0),
    )
    assert not [log.name for log in tmp_path.iterdir() if tutor.check_exercise(log.name, log)]


@pytest.mark.parametrize(
    ("cause", "passes"), [("fixed-step", True), ("no-flush", False), ("a a a a a a", False)]
)
def test_lesson_8_checks_the_chosen_cause(cause, passes, tmp_path):
    log = stored(8, tmp_path)[1]
    (sentence,) = (log / "diagnosis").iterdir()
    write_events(sentence.parent, text("cause", cause, 0), name=sentence.name)
    assert tutor.check_exercise("8.2", log).passed == passes


def test_a_loss_at_one_step_is_not_said_to_fall(tmp_path):
    write_events(tmp_path, scalars("loss", [2 / n + n % 2 for n in range(1, 101)], [0] * 100))
    assert not any(check.passed for check in tutor.check_exercise("8.2", tmp_path).checks)
