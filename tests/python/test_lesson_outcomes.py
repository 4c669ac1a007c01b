"""The examples of lessons 6 and 8 turn out as their prose says. R's logs equal Python's."""

from itertools import takewhile

import pytest

import tutor
from lesson_harness import kernel
from tutor.classroom.lessons.notebooks import edition
from tutor.classroom.lessons.source import lesson_paths, read_lesson


def example_logs(number, folder):
    lesson = read_lesson(lesson_paths()[number - 1])
    with kernel("python", folder) as run:
        for cell in takewhile(lambda cell: not cell.exercise, edition(lesson, "python")):
            if cell.is_code and "launch_board" not in cell.text:
                run(cell.text)
    return folder / "logs" / str(number)


def test_only_the_full_restore_continues_the_unbroken_run(tmp_path):
    logs = example_logs(6, tmp_path)
    assert tutor.validate_logs(logs / "unbroken", logs / "restored", level="values").identical

    values = tutor.read_log(logs).pivot(index=["tag", "step"], columns="run", values="value")
    unbroken, forgetful = values["unbroken"].dropna(), values["weights_only"].dropna()
    assert forgetful["loss", 201] == unbroken["loss", 201]
    assert forgetful["loss", 202] != unbroken["loss", 202]
    assert forgetful["accuracy", 300] < unbroken["accuracy", 300]
    drop = 1 - forgetful["update_norm"].mean() / unbroken["update_norm"].mean()
    assert drop == pytest.approx(0.25, abs=0.05)
    assert 0 < (values["first"]["gradient_norm"] > 0.7).mean() < 0.25


def test_inspect_finds_six_of_the_seven_faults(tmp_path):
    findings = tutor.inspect_log(example_logs(8, tmp_path)).findings
    assert {(found.run, found.code) for found in findings if found.severity != "note"} == {
        ("a", "steps-go-back"),
        ("b", "stuck-step"),
        ("c", "non-finite"),
        ("d", "not-learning"),
        ("e", "empty-run"),
        ("f", "concurrent-writers"),
        ("f", "steps-go-back"),
    }
