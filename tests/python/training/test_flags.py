import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from demos import COMMANDS
from tutor import TutorError
from tutor.training.flags import FIELDS, Flags, check, parse


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("--max_steps 5 --learning-rate=1e-2", {"max_steps": 5, "learning_rate": 0.01}),
        ("--max-steps=1e+05", {"max_steps": 100000}),
        ("--log_dir -a", {"summaries_dir": "-a"}),
        ("--log_dir a=b", {"summaries_dir": "a=b"}),
        ("--fake_data --seed 1", {"fake_data": True, "seed": 1}),
        ("--fake_data=TRUE --resume=false", {"fake_data": True, "resume": False}),
        ("--fake_data F", {"fake_data": False}),
    ],
)
def test_spellings(line, expected):
    assert parse(line.split()) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--max_step 5", "Did you mean --max_steps"),
        ("--max_steps", "needs a value"),
        ("--max_steps 2.5", "whole number"),
        ("--learning_rate -1e-3", "from 0 to"),
        ("--max_steps 0", "from 1 to"),
        ("--dropout 0", "KEEPING"),
        ("--learning_rate nan", "got 'nan'"),
        ("--fake_data=maybe", "true or false"),
        ("--log_dir my logs", "quotes"),
        ("--log_dir=", "must be a folder"),
        ("--log_dir gs://bucket", "on this computer"),
        ("--log_dir caf\udce9", "not UTF-8"),
        ("--strategy many", "one of default"),
        ("--replicas 2", "--strategy mirrored"),
        ("--resume --resume_from a", "do not go together"),
    ],
)
def test_mistakes(line, message):
    with pytest.raises(TutorError, match=message):
        parse(line.split())


def test_a_function_call_takes_rs_numbers_and_paths(tmp_path):
    given = check({"max_steps": 10.0, "summaries_dir": tmp_path, "data_dir": None})
    assert repr(given) == repr({"max_steps": 10, "summaries_dir": str(tmp_path)})
    with pytest.raises(TutorError, match="whole number"):
        check({"max_steps": True})


@given(st.lists(st.sampled_from([f"--{name}" for name in FIELDS]) | st.text("-=.e019tnaif_ ")))
def test_any_line_gives_good_flags_or_a_clear_error(words):
    try:
        flags = Flags(**parse(words))
    except TutorError as error:
        assert "--" in str(error)
    else:
        assert flags.max_steps >= 1
        assert 0 < flags.dropout <= 1


@pytest.mark.slow
@pytest.mark.parametrize(("words", "status"), [(["--help"], 0), (["--dropout", "2"], 2)])
def test_both_languages_answer_alike_without_tensorflow(tmp_path, words, status):
    (tmp_path / "tensorflow.py").write_text("raise SystemExit('TensorFlow was loaded')")
    env = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{os.environ['PYTHONPATH']}"}
    python, r = (
        subprocess.run(command + words, env=env, capture_output=True, text=True)
        for command in COMMANDS.values()
    )
    assert (python.returncode, python.stdout, python.stderr) == (r.returncode, r.stdout, r.stderr)
    assert python.returncode == status
    assert "--dropout" in python.stdout + python.stderr
