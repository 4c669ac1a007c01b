import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor.text import csv_cell, first_few, printable, some, some_quoted


def test_printable_escapes_only_what_a_terminal_would_obey():
    assert printable("손실 loss/é") == "손실 loss/é"
    assert printable("a\x1b[2J\r\n\x9b\u202e\udcff") == r"a\x1b[2J\r\n\x9b\u202e\udcff"


@given(st.text())
def test_printable_gives_one_line(text):
    assert len(f"{printable(text)}.".splitlines()) == 1


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_formulas_stay_text(text):
    assert csv_cell(text) == "'" + text


def test_formulas_stay_text_where_semicolons_split_the_cells():
    assert csv_cell('a;=2+2; "@b;c\n=1') == "a;'=2+2;' \"@b;c\n'=1"
    assert csv_cell("\r=1") == "'\r'=1"


@pytest.mark.parametrize("text", ["", "loss", "a=1", "."])
def test_plain_cells_are_left_alone(text):
    assert csv_cell(text) == text


def test_a_long_list_is_cut_and_counts_the_rest():
    assert [some("abc", most) for most in (2, 3)] == ["a, b and 1 more", "a, b, c"]
    assert some([]) == "none"
    assert some_quoted(["{}\n"] * 1002, 1) == "'{}\\n' and 1,001 more"
    assert first_few("abc", 1, "And {} more.") == ["a", "And 2 more."]
