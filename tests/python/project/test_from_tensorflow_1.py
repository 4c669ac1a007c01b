"""docs/from-tensorflow-1.md, against lesson 4 and the real TensorFlow."""

import re
from functools import reduce

import tensorflow as tf

import tutor
from demos import ROOT

PAGE = (ROOT / "docs" / "from-tensorflow-1.md").read_text("utf-8")


def table(text):
    return re.search(r"^\| TensorFlow 1 \| today .*\n(\|.*\n)+", text, re.MULTILINE)[0]


def test_the_table_is_lesson_4s():
    lesson = (ROOT / "notebooks" / "source" / "04-two-languages.md").read_text("utf-8")
    assert table(PAGE) == table(lesson), "Run: python3 run.py exec python tools/notebooks.py"


def test_every_call_in_the_table_exists():
    rows = [row.split("|") for row in table(PAGE).splitlines()]
    for column, module in [(1, tf.compat.v1), (2, tf)]:
        names = re.findall(r"\btf\.([\w.]+)", " ".join(row[column] for row in rows))
        assert len(names) > 15
        for name in names:
            assert reduce(getattr, name.split("."), module)


def test_the_old_and_new_loops_write_the_same_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old, new = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[:2]
    with tf.Graph().as_default():
        exec(old, {"tf": tf.compat.v1})
    exec(new, {"tf": tf})
    result = tutor.validate_logs("logs/old", "logs/new", level="values", rtol=1e-5)
    assert result.ok, str(result)
