"""A small rubric, students' work for it, and zips as other systems make them."""

import csv
import io
import itertools
import zipfile

from event_files import START_TIME, scalars, write_events
from tutor.classroom.grading.grade import grade

RUBRIC = """\
version: 1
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


def graded(submissions, out, rubric=RUBRIC, roster=None):
    """Grades into the folder `out`, and returns the CSV's rows by student."""
    out.mkdir(exist_ok=True)
    (out / "rubric.yml").write_text(rubric, encoding="utf-8")
    grade(submissions, None, out / "rubric.yml", roster, out / "grades.csv", lambda *_: None)
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
