"""Which cells of a notebook are a student's answer to which exercise."""

import json

import pytest

from tutor.classroom.answers import answers_in

HANDED_OUT = [
    ("code", "setup"),
    ("markdown", "## First"),
    ("code", "one"),
    ("code", 'check_exercise("a", "logs/a")'),
    ("markdown", "Why?"),
    ("answer", "because"),
    ("markdown", "## Second"),
    ("code", "two"),
    ("code", 'check_exercise("b", "logs/b")'),
    ("markdown", "## Hand in"),
]


def answers(folder, at, kind, has_ids=True):
    """With one added cell."""
    cells = []
    for number, (own, source) in enumerate([*HANDED_OUT[:at], (kind, "ADDED"), *HANDED_OUT[at:]]):
        cell = {"cell_type": own.replace("answer", "markdown"), "source": source, "metadata": {}}
        if own == "answer":
            cell["metadata"]["tutor"] = {"answer": "a"}
        if has_ids:
            cell["id"] = "9aa418c6" if number == at else f"cell-{number}"
        cells.append(cell)
    (folder / "n.ipynb").write_text(json.dumps({"cells": cells}))
    return answers_in(folder / "n.ipynb")


@pytest.mark.parametrize("kind", ["code", "markdown"])
@pytest.mark.parametrize("at", range(len(HANDED_OUT) + 1))
def test_each_added_cell_is_shown_with_its_exercise(tmp_path, at, kind):
    found = answers(tmp_path, at, kind)
    assert [name for name in found if "ADDED" in found[name]] == ["a" if at <= 6 else "b"]
    plain = {
        name: [word for word in text.split() if word != "ADDED"] for name, text in found.items()
    }
    assert plain == {"a": ["one", "because"], "b": ["two"]}


def test_without_ids_the_prose_below_an_answer_belongs_to_it(tmp_path):
    found = answers(tmp_path, 6, "markdown", has_ids=False)
    assert found == {"a": "one\n\nbecause\n\nADDED", "b": "two"}


def test_so_it_does_in_quarto(tmp_path):
    (tmp_path / "n.qmd").write_text(
        '::: {.answer exercise="a"}\nbecause\n:::\n\nADDED\n\n## Next\n'
    )
    assert answers_in(tmp_path / "n.qmd") == {"a": "because\n\nADDED"}
