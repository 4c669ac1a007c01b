"""These also run with Colab's chardet, which is the oldest that we accept."""

import csv
import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tutor import TutorError
from tutor.classroom.grading.tables import ENCODING_FIX, TableReader
from tutor.classroom.user_files import read_text
from tutor.decoding import SEPARATORS
from tutor.logs.archives import decoded_names


@given(st.text("aé학я’ ,", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_guessed_at(tmp_path_factory, text, encoding):
    path = tmp_path_factory.getbasetemp() / "unicode.csv"
    path.write_bytes(text.encode(encoding))
    assert read_text(path, "roster", "cp1251", pytest.fail) == text


@pytest.mark.parametrize(("name", "encoding"), [("학생하나", "cp949"), ("Студент Один", "cp1251")])
def test_a_guess_is_told_with_the_option_that_overrules_it(tmp_path, name, encoding):
    (tmp_path / "a.csv").write_bytes(name.encode(encoding))
    said = []
    assert read_text(tmp_path / "a.csv", "roster", None, said.append, ENCODING_FIX) == name
    assert "--encoding" in said[0]
    assert read_text(tmp_path / "a.csv", "roster", "koi8-r", pytest.fail) != name


@pytest.mark.parametrize(
    ("name", "encoding"), [("Étudiant Un", "cp850"), ("학생하나둘", "cp949"), ("Студент", "cp866")]
)
def test_the_names_in_a_zip_from_windows(name, encoding):
    assert decoded_names([name.encode(encoding)]) == [name]


def table(folder, text):
    (folder / "table.csv").write_text(text, "utf-8", newline="")
    file = TableReader().read(folder / "table.csv", "roster", {"name", "id"}.__contains__)
    return [row.cells for row in [file.header, *file.rows]]


CELLS = st.sampled_from(["1,5", "One, Student", "a;b", "x|y", 'say "no"', "O'Neil", "7", "a\nb"])


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=5), st.sampled_from(SEPARATORS))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, separator):
    text = io.StringIO()
    rows = [["name", "id", "note"], *rows]
    csv.writer(text, delimiter=separator).writerows([["My class, autumn"], *rows])
    assert table(tmp_path_factory.getbasetemp(), text.getvalue()) == rows


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("name;Quiz, part 1\nA;1,5\nB;2\n", ["B", "2"]),
        ("name,Quiz; part 1\nA,1\nB,2\n", ["B", "2"]),
        ("One, Student;1\nTwo, Student;2\n", ["Two, Student", "2"]),
        ("name,id,Section; room\nA,1,a; 1\n", ["A", "1", "a; 1"]),
        ("name,id\t\nA,1\t\n", ["A", "1\t"]),
        ("name,\tid\nA,\t1\n", ["A", "\t1"]),
        ("sep=,\nname,a;b\nA,c;d\n", ["A", "c;d"]),
    ],
)
def test_a_first_row_with_two_possible_separators(tmp_path, text, last):
    assert table(tmp_path, text)[-1] == last


def test_a_separator_that_cannot_be_told_is_asked_for(tmp_path):
    with pytest.raises(TutorError, match="line 1: cannot tell .*'sep=;'"):
        table(tmp_path, "name,id;x\nA\nB,1,2\nC;1;2\n")


@pytest.mark.slow
def test_requests_accepts_our_chardet():
    subprocess.run([sys.executable, "-Werror", "-c", "import requests"], check=True)
