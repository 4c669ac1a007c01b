"""How the time of `tutor grade` grows with the class, apart from reading logs.

    python3 run.py exec python benchmarks/matching.py [STUDENTS...]

The class is a Canvas download of tiny zips, with an export of 90 assignments. One in ten is
emailed under a name that is not on the roster. Each student has a mark by hand.
"""

import contextlib
import io
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pandas

import tutor

RUBRIC = "version: 2\ntitle: Lab 7\nexercises: {essay: {checks: [{by_hand: why, worth: 2}]}}\n"


def make_class(folder: Path, students: int) -> None:
    lines = ["Student,ID,Section," + ",".join(f"Lab {n} ({n})" for n in range(90))]
    with zipfile.ZipFile(folder / "class.zip", "w") as download:
        for n in range(students):
            lines.append(f'"Family{n}x, Given{n}x",{10000 + n},A' + ",100.00" * 90)
            upload = io.BytesIO()
            with zipfile.ZipFile(upload, "w") as archive:
                archive.writestr("essay.txt", str(n))
            name = f"family{n}xgiven{n}x_{10000 + n}_{50000 + n}_a" if n % 10 else f"visitor {n}"
            download.writestr(f"{name}.zip", upload.getvalue())
    (folder / "export.csv").write_text("\n".join(lines))
    (folder / "lab.yml").write_text(RUBRIC)


def seconds_to_grade(match_only: bool) -> float:
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        tutor.grade_submissions(
            "class.zip", rubric="lab.yml", gradebook="export.csv", match_only=match_only
        )
    return time.perf_counter() - start


def main(sizes: list[int]) -> None:
    print("students  matching (s)  ms each  regrading (s)  ms each")
    for students in sizes:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            make_class(Path(), students)
            seconds_to_grade(match_only=False)
            marks = pandas.read_csv("grades-by-hand.csv")
            marks.assign(points=1).to_csv("grades-by-hand.csv", index=False)
            matching, whole = seconds_to_grade(match_only=True), seconds_to_grade(match_only=False)
        each = 1000 / students
        print(f"{students:8} {matching:13.2f} {matching * each:8.2f}", end="")
        print(f" {whole:14.1f} {whole * each:8.1f}", flush=True)


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [200, 800, 2000])
