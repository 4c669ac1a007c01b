"""A whole class, with every kind of bad submission in it."""

import math
import os
import shutil
import stat
import struct
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tutor
from class_work import RUBRIC, files_of, graded, work, zipped
from event_files import scalars, write_events
from tutor.classroom.grading import pages, workers
from tutor.classroom.grading.console import Console
from tutor.classroom.grading.folders import exercise_folders
from tutor.classroom.grading.mark import Marker
from tutor.classroom.grading.tree import disk_entries
from tutor.classroom.rubric.reading import parse_rubric
from tutor.cli import main
from tutor.views.plots import Line

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1)>"
EXPECTED = {  # the score, and part of the problem
    "good": (3, ""),
    "slow": (1, ""),
    "=1+1": (3, ""),
    "a;=1+1": (3, ""),
    MARKUP: (1, ""),
    "학생": (3, ""),
    "both": (3, ""),
    "two tries": (3, "score differently; two tries/new/logs/9.1 counted"),
    "original": (3, "Shares 2 event files with copier"),
    "copier": (3, "Shares 2 event files with original"),
    "broken": (0, "broken.zip is a broken zip"),
    "locked": (0, "it has a password"),
    "huge": (0, "unpacks to more than 1024 MB"),
    "understated": (0, "cannot be unpacked"),
    "nested": (0, "inside 3 other zips"),
    "climber": (3, "../../escaped leaves its folder"),
    "zip link": (0, "logs is a link"),
    "link": (0, "link/logs is a link"),
    "shortcut": (0, "shortcut is a link"),
    "empty": (0, "no logs"),
    "rar": (0, "Only zips are opened, not rar.rar"),
    "other lesson": (0, "no logs in folders named 9.1, 9.10, only in other lesson/logs/8.1"),
    "damaged": (1, "is damaged at byte"),
}


def patched(data, offset, value):
    """A zip with one number changed in its first member's directory entry."""
    start = data.index(b"PK\x01\x02") + offset
    return data[:start] + value + data[start + len(value) :]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("course") / "class"

    def packed(name):
        work(root.parent / name)
        return files_of(root.parent / name)

    for name in ("good", "=1+1", "a;=1+1", "both", "original", "two tries/new"):
        work(root / name)
    for name in ("slow", MARKUP, "two tries/old"):
        work(root / name, loss=0.4)
    for name in ("good", "slow"):  # equal, but by chance
        write_events(root / name / "logs/9/never written")
    (root / "good/yaml.py").write_text("open('ran', 'w')")
    (root / "both/lesson-9.zip").write_bytes(zipped(files_of(root / "both")))
    shutil.copytree(root / "original", root / "copier")
    for file in list((root / "copier").rglob("*tfevents*")):
        file.rename(file.with_suffix(".laptop"))
    deep = {f"바탕 화면/과제/{name}": data for name, data in packed("deep").items()}
    litter = {"__MACOSX/logs/9.1/train/._events.out.tfevents.1": b"x", "Thumbs.db": b"x"}
    link = zipfile.ZipInfo("logs")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    nested = packed("nested")
    for _ in range(3):
        nested = {"inner.zip": zipped(nested)}
    plain = zipped({"events.out.tfevents.1": bytes(100_000)})
    zips = {
        "학생": zipped(deep | litter, "cp949"),
        "broken": zipped(packed("broken"))[:-30],
        "locked": patched(plain, 8, b"\x01"),
        "huge": patched(plain, 24, struct.pack("<I", 2**31)),
        "understated": patched(plain, 24, struct.pack("<I", 10)),
        "nested": zipped(nested),
        "climber": zipped(packed("climber") | {"../../escaped": b"", f"{root}/escaped": b""}),
        "zip link": zipped({link: str(root / "good/logs")}),
    }
    for name, data in zips.items():
        (root / f"{name}.zip").write_bytes(data)
    for name in ("link", "empty"):
        (root / name).mkdir()
    (root / "shortcut").symlink_to("..")
    (root / "link/logs").symlink_to("../good/logs")
    (root / "rar.rar").write_text("Rar!")
    write_events(root / "other lesson/logs/8.1", scalars("loss", [1]))
    file = work(root / "damaged")
    file.write_bytes(file.read_bytes()[:-5])
    return root


@pytest.fixture(scope="module")
def out(folder):
    before = files_of(folder)
    graded(folder, folder.parent / "out")
    assert files_of(folder) == before
    return folder.parent / "out"


@pytest.fixture(scope="module")
def rows(folder, out):
    return graded(folder, out)  # a second time, over the first's output


@pytest.mark.parametrize("student", EXPECTED)
def test_each_submission_gets_its_row(rows, student):
    score, problem = EXPECTED[student]
    row = rows[{"=1+1": "'=1+1", "a;=1+1": "a;'=1+1"}.get(student, student)]
    assert (row["score"], row["max_score"]) == (str(score), "3")
    assert problem in row["problem"] if problem else row["problem"] == ""


def test_the_table_and_the_files(rows, folder, out):
    assert len(rows) == len(list((out / "grades-feedback").iterdir())) == len(EXPECTED)
    header = "\ufeffstudent,score,max_score,exercise_9.1,exercise_9.10,problem,id,submission\n"
    assert (out / "grades.csv").read_text("utf-8").startswith(header)
    assert (rows["slow"]["exercise_9.1"], rows["slow"]["exercise_9.10"]) == ("0", "1")
    assert not list(folder.parent.rglob("escaped"))


def test_a_zip_of_the_class_grades_alike(rows, folder, tmp_path):
    files = {f"class/{name}": data for name, data in files_of(folder).items()}
    (tmp_path / "class.zip").write_bytes(zipped(files | {"class/../stray": b""}))
    again = graded(tmp_path / "class.zip", tmp_path)
    assert "leaves its folder" in again.pop("..")["problem"]
    on_disk_only = ("link", "shortcut", "empty")
    expected = {name: row for name, row in rows.items() if name not in on_disk_only}
    assert {
        name: row | {"submission": rows[name]["submission"]} for name, row in again.items()
    } == expected


def test_the_pages_in_a_browser(browser, out):
    page = browser.new_page()
    page.goto((out / "grades.html").as_uri())
    mistake = page.locator("#mistakes tr").nth(1).inner_text()
    assert mistake.startswith("3\t9.1 in run train, scalar loss")
    assert "the last value is 0.4" in mistake
    assert page.locator("img").evaluate_all("all => all.map(i => i.naturalWidth > 0)") == [True]
    page.get_by_role("link", name=MARKUP).first.click()
    assert page.locator("h1").inner_text() == f"Feedback for {MARKUP}"
    assert "1 of 3 points" in page.inner_text("body")
    assert "Hint: Train for longer." in page.inner_text("body")
    page.go_back()
    page.get_by_role("link", name="copier").first.click()
    assert "original" not in page.inner_text("body")
    page.go_back()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.locator("h2").first.inner_text() == "Who needs help"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="broken").first.click()
    assert "send it again" in page.inner_text("body")
    page.close()


def test_the_command_in_a_students_folder(folder, out, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(folder / "good")
    options = ["--rubric", str(out / "rubric.yml"), "-o"]
    assert main(["grade", "..", *options, str(tmp_path / "all.csv")]) == 1
    assert f"Graded {len(EXPECTED)} submissions" in capsys.readouterr().out
    assert not os.path.exists("ran")
    assert main(["grade", "../both", *options, str(tmp_path / "one.csv")]) == 0
    assert main(["grade", "..", *options, "grades.csv"]) == 2
    assert "good is a submission" in capsys.readouterr().err


def test_others_files_are_never_replaced(folder, out, tmp_path):
    options = {"rubric": out / "rubric.yml", "output": tmp_path / "mine.csv"}
    for name in ("mine.csv", "mine.html"):
        (tmp_path / name).write_text("precious")
        with pytest.raises(tutor.TutorError, match="already exists"):
            tutor.grade_submissions(folder, **options)
        assert files_of(tmp_path) == {name: b"precious"}
        (tmp_path / name).unlink()


def test_demo_logs_by_an_own_rubric_into_the_class_folder(tmp_path):
    layouts = {"a": ["."], "b": ["tmp/mnist_logs/r"], "c": ["logs/bad", "logs/good"]}
    for number, (student, places) in enumerate(layouts.items()):
        for place in places:
            for run in ("train", "test"):
                values = scalars("accuracy", [0.1, 0.2 if "bad" in place else 0.95])
                write_events(tmp_path / student / place / run, values, time=number)
    rubric = tmp_path / "own.yml"
    rubric.write_text(
        "version: 1\nexercises: {learns: {checks: {run: test, scalar: accuracy, last: 0.95}}}"
    )
    for _ in range(2):
        grades = tutor.grade_submissions(tmp_path, rubric=rubric, output=tmp_path / "g.csv")
        assert grades.set_index("student")["score"].to_dict() == {"a": 1, "b": 1, "c": 1}


@pytest.mark.parametrize("fault", ["os._exit(1)", "time.sleep(60)", "1 / 0"])
def test_a_crash_or_a_hang_costs_one_row(tmp_path, monkeypatch, fault):
    for name in ("a", "bad", "c"):
        work(tmp_path / "class" / name)
    sabotage = (
        "import os, time, {0} as w; real = w.Finder.entries; w.Finder.entries = "
        f"lambda self, at: {fault} if at.file.name == 'bad' else real(self, at); serve()"
    )
    monkeypatch.setattr(
        workers, "_START", workers._START.replace("{}", "{0}").replace("serve()", sabotage)
    )
    monkeypatch.setattr(workers, "MAX_WORKERS", 1)
    monkeypatch.setattr(workers, "SECONDS", 5)
    rows = graded(tmp_path / "class", tmp_path / "out")
    assert [row["score"] for row in rows.values()] == ["3", "0", "3"]
    assert "or crashed" in rows["bad"]["problem"] or "ZeroDivisionError" in rows["bad"]["problem"]


def test_a_log_file_gets_a_few_lines_of_progress(capsys):
    with Console(is_live=False).progress(60) as advance:
        for _ in range(6):
            advance(10)
    assert capsys.readouterr() == ("", "Grading: 25 of 60\nGrading: 50 of 60\n")


def test_a_notebook_gets_a_progress_bar(tmp_path, monkeypatch, capsys, out):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    work(tmp_path / "class/a")
    tutor.grade_submissions(
        tmp_path / "class", rubric=out / "rubric.yml", output=tmp_path / "g.csv"
    )
    assert "Grading: 100%" in capsys.readouterr().out


@given(st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_mangled_zip_never_loses_points_in_silence(folder, out, changes):
    data = bytearray(zipped(files_of(folder / "original")))
    for place, byte in changes:
        data[place % len(data)] = byte
    (path := folder.parent / "mangled.zip").write_bytes(data)
    rubric = parse_rubric(RUBRIC, "r.yml")
    for marks in Marker(rubric, exercise_folders(rubric)).mark(disk_entries(path)):
        results = [result for log in marks.logs.values() for result in log.results.values()]
        assert marks.unread or all(result.passed or result.problem for result in results)


def test_one_wild_curve_does_not_flatten_the_class():
    usual = [Line(0, [0, 1, 2], [1, 0.5, 0.2])] * 2
    *kept, wild = pages._near_the_rest([Line(1, [0, 1, 2, 10**9], [1, 2, 1e9, 1]), *usual])
    assert kept == usual
    assert wild == Line(1, [0, 1, 2], [1, 2, math.nan])


def test_an_ascii_locale_changes_nothing(rows, folder, out, tmp_path):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "tutor", "grade", folder, "--rubric", out / "rubric.yml"]
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | plain, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    assert (tmp_path / "grades.csv").read_bytes() == (out / "grades.csv").read_bytes()
    assert (tmp_path / "grades-feedback/학생.html").exists()
