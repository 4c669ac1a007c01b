"""What the lessons' prose says of their examples. Each function takes the folder logs/N."""

import pytest

import tutor
from boards import board_with, eventually, get


def curves(logs):
    return tutor.read_log(logs).set_index(["run", "tag", "step"])["value"].sort_index()


def problems(log):
    return {(f.run, f.code) for f in tutor.inspect_log(log).findings if f.severity != "note"}


def lesson_3(logs):
    value = curves(logs)
    accuracy = {
        run: value[f"{run}/validation", "accuracy", 300]
        for run in ("healthy", "dead", "too_fast", "overfit")
    }
    assert accuracy["healthy"] == pytest.approx(0.95, abs=0.015)
    assert accuracy["dead"] == pytest.approx(0.87, abs=0.03)
    assert accuracy["overfit"] == pytest.approx(0.75, abs=0.03)
    assert accuracy["too_fast"] < 0.5
    assert value["dead/validation", "layer1/dead_units", 0] > 0.9
    assert value["overfit/train", "accuracy", 300] == 1
    assert value["overfit/validation", "cross_entropy"].idxmin() <= 50


def lesson_4(logs):
    twins = logs / "original", logs / "other_language"
    assert tutor.validate_logs(*twins, level="values").identical


def lesson_6(logs):
    assert tutor.validate_logs(logs / "unbroken", logs / "restored", level="values").identical
    value = curves(logs)
    unbroken, forgetful = value["unbroken"], value["weights_only"]
    assert forgetful["loss", 201] == unbroken["loss", 201]
    assert forgetful["loss", 202] != unbroken["loss", 202]
    moves = forgetful["update_norm"] / unbroken["update_norm"]
    assert moves[201] == pytest.approx(4, abs=0.5)
    assert moves[300] > 1.05
    assert forgetful["accuracy", 300] == pytest.approx(unbroken["accuracy", 300], abs=0.01)
    assert 0 < (value["first", "gradient_norm"] > 0.55).mean() < 0.25


def lesson_8(logs):
    found = problems(logs)
    assert {run for run, _ in found} == set("abcdef")
    assert found >= {
        ("a", "steps-go-back"),
        ("b", "stuck-step"),
        ("c", "non-finite"),
        ("d", "not-learning"),
        ("e", "empty-run"),
        ("f", "concurrent-writers"),
    }
    for run in "af":  # the time in the names decides their order, and not the number after it
        assert len({file.name.split(".")[3] for file in (logs / run).iterdir()}) == 2
    for loader in ("python", "rust"):
        lesson_8_on_the_board(logs, loader)


def lesson_8_on_the_board(logs, loader):
    python_loader = loader == "python"
    every, tenth = list(range(1, 101)), list(range(10, 101, 10))
    steps = {
        "a": every * 2 if python_loader else every,
        "b": [0] * 100 if python_loader else [0],
        "f": every + tenth if python_loader else every[:9] + tenth,
        "g": tenth,
    } | dict.fromkeys(["healthy", "c", "d"], every)

    def shown(run, column):
        tag = {"f": "accuracy", "g": "test_accuracy"}.get(run, "loss")
        points = get(url, f"data/plugin/scalars/scalars?run={run}&tag={tag}") or []
        return [float(point[column]) for point in points]

    with board_with(loader, logs) as url:
        for run in steps:  # it loads in the background
            eventually(lambda run=run: shown(run, 1) == steps[run])
        values = {run: shown(run, 2) for run in "abcdefg"} | {"healthy": shown("healthy", 2)}
    assert values["a"][-100:] == values["healthy"]
    assert values["b"][-1] == values["healthy"][-1]
    assert values["c"][:59] == values["healthy"][:59]
    assert {str(value) for value in values["c"][59:]} == {"nan"}
    assert values["d"] == pytest.approx([2.3] * 100, abs=0.2)
    assert values["e"] == []
    assert values["f"][-11] > 0.9 > 0.7 > max(values["f"][-10:])
    assert values["g"][-1] == 1


def lesson_9(logs):
    (ill,) = tutor.inspect_log(logs / "ill").findings
    assert (ill.code, ill.layer, ill.explains[0]) == ("unscaled", "conv1", "saturated")
    assert problems(logs / "healthy") == problems(logs / "cured") == set()
    value = curves(logs)
    assert value["healthy/validation", "accuracy", 5] > 0.9
    assert value["ill/train", "loss", 0] > value["ill/train", "loss", 5]
    assert value["ill/train", "loss", 5] > value["cured/train", "loss", 5]
    twins = logs / "healthy", logs / "other_language"
    assert tutor.validate_logs(*twins, level="values", graph=True).identical


CLAIMS = {3: lesson_3, 4: lesson_4, 6: lesson_6, 8: lesson_8, 9: lesson_9}
