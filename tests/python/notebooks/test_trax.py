"""Lesson 5's optional part, which needs `run.py --extras`."""

import subprocess
import sys
from importlib.util import find_spec
from itertools import takewhile

import pytest

import tutor
from demos import ROOT
from lesson_harness import kernel
from tutor.classroom.lessons.notebooks import edition
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths, read_lesson

pytestmark = [pytest.mark.slow, pytest.mark.release]

WRITER_AS_CALLBACK = """
try:
    training.Loop(tl.Serial(tl.Dense(10)), train_task, callbacks=[writer])
except TypeError as error:
    assert "object is not callable" in str(error), error
else:
    raise AssertionError("Trax took a writer for a callback")
"""


def test_trax_writes_the_same_two_runs_from_both_languages(tmp_path):
    if not find_spec("trax"):
        assert tmp_path.parent.name != "again", "--extras did not bring Trax"
        again = ["exec", "pytest", __file__, f"--basetemp={tmp_path / 'again'}"]
        subprocess.run([sys.executable, ROOT / "run.py", "--extras", *again], check=True)
        return
    lesson = read_lesson(next(path for path in lesson_paths() if path.name.startswith("05-")))
    for language in LANGUAGES:
        with kernel(language, tmp_path / language) as run:
            for cell in takewhile(lambda cell: not cell.exercise, edition(lesson, language)):
                if cell.is_code:
                    run(cell.text)
            if language == "python":
                run(WRITER_AS_CALLBACK)

    logs = [tmp_path / language / "logs/5/trax" for language in LANGUAGES]
    losses = tutor.read_log(logs[0]).query("tag == 'metrics/CategoryCrossEntropy'")
    for run_name in ("train", "eval"):
        curve = losses[losses["run"] == run_name]
        assert list(curve["step"]) == [1, 50, 100, 150, 200]
        assert curve["value"].iloc[-1] < 0.5
    result = tutor.validate_logs(*logs, level="values", exclude=["training/steps per second"])
    assert result.ok, str(result)
