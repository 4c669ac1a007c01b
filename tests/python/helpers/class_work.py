"""A small rubric, students' work for it, and zips as other systems make them."""

import csv
import io
import itertools
import json
import tempfile
import zipfile
from pathlib import Path

from event_files import START_TIME, scalars, write_events
from tutor.classroom.grading.console import Console
from tutor.classroom.grading.grade import GradeOptions, grade

RUBRIC = """\
version: 2
title: Falling losses
exercises:
  9.1:
    title: Train
    points: 2
    checks:
      - runs: [train]
        hint: Write to train.
      - {run: train, scalar: loss, last: {below: 0.2}, hint: Train for longer.}
  9.10:
    checks:
      - {scalar: answer, last: 63}
"""
CANVAS_ROSTER = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    '"One, Student",1001,20270001,one,A\n"Two, Student",1002,20270002,two,A\n'
    '"Two, Student",7,20270003,three,B\n"Student, Test",1004,,x,A\n'
)
OWN_ROSTER = (
    "name,id,team\nStudent One,20270001,Red\nStudent Two,20270002,Red\nStudent Three,20270003,B\n"
)
_clock = itertools.count(START_TIME, 100)  # so that no two students' files are the same


def work(folder, loss=0.1, answer=63):
    """Writes both exercises under `folder`/logs, and returns the first one's event file."""
    write_events(folder / "logs/9.10", scalars("answer", [answer]), time=next(_clock))
    losses = scalars("loss", [0.9, 0.5, loss])
    return write_events(folder / "logs/9.1/train", losses, time=next(_clock))


def files_of(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def zipped(files, encoding=None):
    """With an `encoding`, names are stored in it and not marked, as Windows and macOS do."""

    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name)
            archive.writestr(Unmarked(name) if encoding else info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def packed(loss=0.1, answer=63, files=(), **manifest):
    """A hand-in's zip. With a name, an id or a time, it has a manifest."""
    with tempfile.TemporaryDirectory() as folder:
        work(Path(folder), loss, answer)
        content = files_of(Path(folder)) | dict(files)
    if manifest:
        content["tutor-hand-in.json"] = json.dumps({"version": 1} | manifest)
    return zipped(content)


def notebook(answer, exercise="9.10", added=()):
    """Files for `packed`: a notebook with this answer cell, and cells that were added below it."""
    cells = [
        {"id": "cell-1", "cell_type": "code", "source": "x = '<b>mine</b>'"},
        {"id": "cell-2", "cell_type": "code", "source": f'check_exercise("{exercise}", "logs")'},
        {"id": "cell-3", "cell_type": "markdown", "source": answer},
        *({"id": f"a{n}", "cell_type": "markdown", "source": t} for n, t in enumerate(added)),
    ]
    cells[2]["metadata"] = {"tutor": {"answer": exercise}}
    return {"lab.ipynb": json.dumps({"cells": cells}).encode()}


def lay_out(folder, files):
    """`files` has the bytes for each path. A path that ends in / gets logs."""
    for name, content in files.items():
        if name.endswith("/"):
            work(folder / name)
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(packed() if content is None else content)
    return folder


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def edit(path, column, value, **where):
    """Changes one cell, as an instructor would."""
    rows = table(path)
    (row,) = [row for row in rows if where.items() <= row.items()]
    row[column] = value
    with open(path, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(row))
        writer.writeheader()
        writer.writerows(rows)


def run_grading(submissions, out, rubric=RUBRIC, **options):
    """Grades into the folder `out`. Returns the table, whether all is well, and what was said."""
    out.mkdir(exist_ok=True)
    (out / "rubric.yml").write_text(rubric, encoding="utf-8")
    for name in ("roster", "gradebook"):
        if isinstance(options.get(name), str):
            (out / f"{name}.csv").write_text(options[name], encoding="utf-8")
            options[name] = out / f"{name}.csv"
    said = []
    options |= {"rubric": out / "rubric.yml", "output": out / "grades.csv"}
    chosen = GradeOptions(submissions, **options)
    result = grade(chosen, Console(said.append, False))
    return *result, "".join(said).replace(f"{out}/", "")


def graded(submissions, out, rubric=RUBRIC, **options):
    """Returns the CSV's rows by student."""
    run_grading(submissions, out, rubric, **options)
    return {row["student"]: row for row in table(out / "grades.csv")}


def whose(path, out, **options):
    """Each hand-in's student by its name. With `?` after it, it is asked about all the same."""
    found, *_ = run_grading(path, out, match_only=True, **options)
    columns = zip(found["hand_in"], found["student"], found["found"], found["why"], strict=True)
    return {
        where.rpartition("/")[2]: student or guess or ("" if why.startswith("left out") else "?")
        for where, student, guess, why in columns
    }
