import math
import random
import statistics

import pytest

from event_files import graph, histogram, hparams, image, scalar, scalars, text, write_events
from tutor.classroom.grading.flags import flags_of
from tutor.classroom.rubric.judging import check_folder
from tutor.classroom.rubric.reading import load_rubric, parse_rubric
from tutor.logs import load_log

RUBRIC = """
version: 2
exercises:
  lab:
    checks:
      - {{scalar: loss, worth: 1}}
      - {{scalar: accuracy, worth: 1}}
    solution: {}
"""
COMPUTED = [2.3 / step**0.5 for step in range(1, 13)]
TYPED = [0.3, 0.25] * 6
EXTRAS = [f"layer{number}/norm" for number in range(20)]


def flags(folder, solution=None):
    exercise = parse_rubric(RUBRIC.format(solution or {}), "lab.yml").exercises["lab"]
    return flags_of(exercise, load_log(folder), check_folder(exercise, folder))


def answer(*extras, loss=COMPUTED):
    return [*scalars("loss", loss), *(scalar(tag, 0.5, 0) for tag in ["accuracy", *extras])]


def summaries(step=0, buckets=((-1, 1, 50),), scope="w/summaries", **changes):
    values = {"mean": 0, "stddev": 0.5, "min": -1, "max": 1} | changes
    events = [scalar(f"{scope}/{name}", value, step) for name, value in values.items()]
    return [*events, histogram(f"{scope}/histogram", buckets, step)]


@pytest.mark.parametrize(
    ("tag", "values", "fact"),
    [
        ("accuracy/accuracy", [0.5, -0.5], "is -0.5"),
        ("val_acc", [math.nan, 120], "is 120"),
        ("epoch_sparse_categorical_accuracy", [950], "is 950"),
        ("cross_entropy", [2, -1], "is -1"),
        ("Loss/CrossEntropy", [0], "is 0 at every step"),
        ("train/loss", [0, 0], "is 0 at every step"),
    ],
)
def test_impossible_values(tmp_path, tag, values, fact):
    write_events(tmp_path, scalars(tag, values))
    assert flags(tmp_path) == [f"Impossible values in lab: '{tag}' {fact}."]


@pytest.mark.parametrize(
    ("tag", "values"),
    [
        ("regularization_loss", [0, 0]),
        ("aux/loss", [0, 0]),
        ("loss/kl", [0, 0]),
        ("l2_loss", [0, 0]),
        ("loss", [1, 0, -3]),
        ("loss", [0]),  # the end of an exact fit
        ("loss", [0, math.nan]),
        ("log_loss", [-2]),
        ("cross_entropy", [0.5, -1e-7]),
        ("accuracy", [9.8, 100]),
        ("accuracy", [97.5]),
        ("accuracy", [1, 4.5]),  # percent, among 100 classes
        ("accuracy", [math.nan, math.inf]),
        ("top_5_accuracy", [5.5, 5.5]),
        ("accuracy_gap", [-0.1]),
        ("change/accuracy", [-0.1]),
        ("grad_acc", [256]),
        ("running_acc", [4500]),
        ("accuracy/summaries/max", [700]),
    ],
)
def test_possible_values(tmp_path, tag, values):
    write_events(tmp_path, scalars(tag, values))
    assert flags(tmp_path) == []


def test_one_run_of_a_search_may_fit_exactly(tmp_path):
    write_events(tmp_path / "rate_0.5", scalars("loss", [0, 0, 0]))
    write_events(tmp_path / "rate_0.1", scalars("loss", [5.76, 3.69, 2.36]))
    assert flags(tmp_path) == []


def test_a_log_that_passes_with_few_of_the_solutions_tags(tmp_path):
    write_events(tmp_path, answer())
    assert flags(tmp_path, {"train": ["loss", *EXTRAS], "test": ["accuracy", *EXTRAS]}) == [
        "lab passes, but lacks 20 of the 22 tags that the solution writes "
        "('layer0/norm', 'layer1/norm' and 18 more)."
    ]


@pytest.mark.parametrize(
    ("events", "extras"),
    [
        (answer(*EXTRAS), EXTRAS),
        (answer(*EXTRAS[:9]), EXTRAS),
        (answer(*(tag.replace("layer", "dense_") for tag in EXTRAS)), EXTRAS),
        (answer(), EXTRAS[:9]),
        (scalars("loss", TYPED), EXTRAS),
    ],
    ids=["all", "half", "other layers' names", "only what was asked", "unfinished"],
)
def test_honest_logs_may_differ_from_the_solution(tmp_path, events, extras):
    write_events(tmp_path / "my_rate", events)
    solution = {f"rate_{rate}": ["loss", "accuracy", *extras] for rate in range(5)}
    assert flags(tmp_path, solution) == []


@pytest.mark.parametrize(
    ("events", "is_flagged"),
    [
        (answer(loss=TYPED), True),
        (answer("norm", loss=TYPED), False),
        (answer("my_norm", loss=TYPED), False),
        (answer(loss=TYPED[:4]), False),
        (answer(loss=[9] * 12), False),
        (answer(loss=[*TYPED, math.nan]), False),
        (answer(loss=[round(value, 4) for value in COMPUTED]), False),
    ],
)
def test_one_missing_tag_counts_only_beside_a_loss_of_round_numbers(tmp_path, events, is_flagged):
    write_events(tmp_path, events)
    assert bool(flags(tmp_path, {".": ["loss", "accuracy", "norm"]})) == is_flagged
    assert flags(tmp_path) == []  # with no record of the solution


@pytest.mark.parametrize(
    ("changes", "fact"),
    [
        ({"mean": 2}, "mean 2"),
        ({"stddev": 3}, "stddev 3"),
        ({"stddev": -0.5}, "stddev -0.5"),
        ({"buckets": [(0, 4, 5), (4, 8, 5)]}, "a histogram's bucket at 4"),
    ],
)
def test_summaries_that_contradict_each_other(tmp_path, changes, fact):
    write_events(tmp_path / "train", summaries(0), summaries(10, **changes))
    assert flags(tmp_path) == [
        "Summaries in lab contradict each other: "
        f"at step 10, 'w/summaries' in the run 'train' has {fact}, but min -1 and max 1."
    ]


@pytest.mark.parametrize(
    "events",
    [
        summaries(mean=0.1001, stddev=1e-4, min=0.1, max=0.1, buckets=[(-0.4, 0.6, 10)]),
        summaries(mean=1004, stddev=4, min=1000, max=1000, buckets=[(1000, 1000, 10)]),
        summaries(stddev=statistics.stdev([-1, 1])),
        summaries(buckets=[(0.9, 0.9, 3)]),
        summaries(buckets=[(-9, -5, 0), (-5, 5, 50)]),
        summaries(buckets=[]),
        summaries(mean=math.nan, stddev=math.nan),
        summaries(mean=math.inf, stddev=math.inf),
        [scalar("w/summaries/mean", 7, 0), *summaries()],
        [histogram("w/summaries/histogram", [(5, 6, 1)], 0), *summaries()],
        [*summaries(0), scalar("w/summaries/mean", 7, 1)],
        [text("w/summaries/mean", "7", 0), *summaries()[1:]],
        summaries(mean=7, scope="reward"),
    ],
    ids=[
        *("a constant", "half precision", "R's sd", "a sample", "wide buckets", "no buckets"),
        *("NaN", "overflow", "a restart", "another histogram", "cut short", "text"),
        "not one tensor's",
    ],
)
def test_summaries_that_an_honest_program_can_write(tmp_path, events):
    write_events(tmp_path, events)
    assert flags(tmp_path) == []


def test_a_flag_is_one_safe_line_however_much_is_wrong(tmp_path):
    wrong = [summaries(step, mean=2, scope=f"\x1b{n}/summaries") for n in "ab" for step in (0, 1)]
    write_events(tmp_path, *wrong)
    (flag,) = flags(tmp_path)
    assert r"'\x1ba/summaries' has mean 2" in flag


def values(tag, count):
    return histogram(tag, [(-1, 1, count)], 0)


def typed_lesson_3(logs):
    write_events(
        logs / "3.1",
        [scalar(f"gradients/layer{n}/summaries/stddev", 0.01, 0) for n in (1, 2)],
        scalar("gradients/layer2/summaries/mean", 0, 0),
        values("gradients/layer1/summaries/histogram", 78400),
        values("gradients/layer2/summaries/histogram", 1000),
    )
    write_events(
        logs / "3.2/validation",
        scalars("cross_entropy", [2.5, 0.5, 0.2], [0, 25, 100]),
        scalar("layer1/dead_units", 0, 100),
    )
    write_events(
        logs / "3.3/validation",
        hparams({"examples": 200, "learning_rate": 0.002, "keep": 0.5}),
        scalars("cross_entropy", [2.5, 1, 0.8], [0, 25, 75]),
    )
    write_events(logs / "3.3/train", scalars("cross_entropy", [2.34, 0.05], [0, 75]))
    write_events(logs / "3.4/train", graph(*[(f"layer{n}/Relu", "Relu", []) for n in "123"]))
    write_events(
        logs / "3.4/validation",
        values("layer2/weights/summaries/histogram", 3000),
        values("layer3/weights/summaries/histogram", 300),
        [histogram(f"layer{n}/activations", [(0, 2, 10)], 0) for n in (1, 2)],
        histogram("layer3/activations", [(-2, 2, 10)], 0),
        scalars("accuracy", [0.1, 0.9], [0, 75]),
    )


def typed_lesson_6(logs):
    write_events(logs / "6.1", scalar("missing", 336, 0), scalar("accuracy", 0.75, 0))
    picture = [[0 if row == column else 40 for column in range(200)] for row in range(200)]
    steps = [50, 100, 150, 200]
    write_events(
        logs / "6.2",
        [image("mistakes", [picture], step) for step in steps],
        scalars("mistake_count", [500, 400, 300, 200], steps),
    )
    write_events(
        logs / "6.3",
        scalars("loss", [0.3, 0.25] * 10, range(301, 321)),
        scalars("update_norm", [0.1] * 20, range(301, 321)),
    )
    (logs / "6.3/checkpoints").mkdir()
    (logs / "6.3/checkpoints/ckpt.index").write_text("optimizer")


def typed_lesson_9(logs):
    write_events(logs / "9.1/train", scalars("loss", [1.5, 0.8, 0.4]))
    write_events(logs / "9.1/validation", scalars("accuracy", [0.7, 0.85, 0.93]))
    for run in ("original", "port"):
        pool = graph(("pool/MaxPool", "MaxPool", []))
        write_events(logs / "9.2" / run / "train", pool, scalars("loss", [1.5, 0.6]))
    write_events(
        logs / "9.3/train",
        graph(
            ("layer1/Relu", "Relu", []),
            ("extra/Relu", "Relu", ["layer1/Relu"]),
            ("dropout/Mul", "Mul", ["extra/Relu"]),
            *[(f"train/update_{n}", "ResourceApplyAdam", []) for n in range(6)],
        ),
        values("layer2/weights/summaries/histogram", 1000),
    )
    write_events(logs / "9.3/test", scalars("accuracy/accuracy", [0.1, 0.8]))


@pytest.mark.parametrize(
    ("lesson", "write", "expected"),
    [
        (3, typed_lesson_3, ["3.2", "3.3", "3.4"]),  # 3.1 has half of the solution's ten tags
        (6, typed_lesson_6, ["6.3"]),  # 6.1 and 6.2 have all that their solutions write
        (9, typed_lesson_9, ["9.1", "9.2", "9.3"]),
    ],
)
def test_typed_numbers_earn_full_marks_and_are_flagged(tmp_path, lesson, write, expected):
    write(tmp_path)
    flagged = []
    for name, exercise in load_rubric(lesson, None).exercises.items():
        result = check_folder(exercise, tmp_path / name)
        assert result.score == exercise.points, str(result)
        if flags_of(exercise, load_log(tmp_path / name), result):
            flagged.append(name)
    assert flagged == expected


def test_random_numbers_under_all_of_the_solutions_tags_are_flagged(tmp_path):
    exercise, draw = load_rubric(9, None).exercises["9.1"], random.Random(0).random
    for run, tags in exercise.solution.items():
        write_events(tmp_path / run, *(scalars(tag, [draw(), draw()]) for tag in tags))
    (flag,) = flags_of(exercise, load_log(tmp_path), check_folder(exercise, tmp_path))
    assert flag.startswith("Summaries in 9.1 contradict each other")
