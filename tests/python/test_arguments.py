"""Public functions refuse what only looks like a number, a flag or a path."""

import math
from pathlib import Path

import numpy as np
import pytest

import tutor
from tutor import TutorError
from tutor.arguments import one_flag, one_number, one_path, one_text, one_whole

NOT_NUMBERS = [True, np.True_, math.nan, math.inf, "1", [1], np.ones(2), 10**400]


@pytest.mark.parametrize(
    "function, right, name, wrong",
    [
        ("validate_logs", ["a", "b"], "rtol", NOT_NUMBERS),
        ("validate_logs", ["a", "b"], "atol", NOT_NUMBERS),
        ("validate_logs", ["a", "b"], "graph", ["no", None, 2, np.ones(2)]),
        ("validate_logs", ["a"], "b", [1, ["b"], ""]),
        ("launch_board", ["."], "port", NOT_NUMBERS),
        ("launch_board", ["."], "timeout", NOT_NUMBERS),
        ("write_report", ["a", "a.html"], "force", ["no"]),
        ("write_report", ["a"], "output", [None, 1, "", "a\0"]),
        ("read_log", [], "log", [None, 1, ["a"]]),
        ("compare_runs", [], "log", [None, 1, ["a"]]),
        ("compare_runs", ["a"], "by", [["loss"], True]),
        ("compare_runs", ["a"], "best", ["max", ["low"]]),
        ("compare_runs", ["a"], "group_seeds", ["no", None]),
        ("inspect_log", [], "log", [None, 1, ["a"]]),
    ],
)
def test_a_refusal_names_the_argument(tmp_path, monkeypatch, function, right, name, wrong):
    monkeypatch.chdir(tmp_path)
    for value in wrong:
        with pytest.raises(TutorError, match=f"{name} must"):
            getattr(tutor, function)(*right, **{name: value})


def test_what_is_accepted():
    assert one_number(np.float32(0.5), "x") == 0.5 and one_flag(np.True_, "x") is True
    assert repr(one_whole(10.0, "x")) == "10" and one_text(100000, "x") == "100000"
    assert one_path("~/logs", "x") == Path.home() / "logs"
