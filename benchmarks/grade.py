"""Time and memory of `tutor grade` on a class whose logs are the default demo's.

    python3 run.py exec python benchmarks/grade.py [--students 200] [--log FOLDER] [--r]

The class is one Canvas export, a zip of zips, which is the most work to unpack. The rubric looks
at scalars, histograms, images, the graph and the log's health. For scale, TensorBoard's event
accumulator then loads a few of the same logs, and does nothing with them.
"""

import argparse
import csv
import io
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import psutil

RUBRIC = """\
version: 2
exercises:
  learns:
    checks:
      - runs: [train, test]
      - {run: test, scalar: accuracy/accuracy, last: {at_least: 0.96}, step_gap: 10}
      - {run: "*", scalar: cross_entropy/cross_entropy, trend: falls, finite: true}
  summaries:
    checks:
      - {run: "*", scalar: "layer*/summaries/*", tags: 16, finite: true}
      - {run: "*", histogram: "layer*", tags: 8, stddev: {above: 0}}
      - {run: "*", image: input_reshape/input, count: 10, width: 28, height: 28}
  graph:
    checks:
      - {run: train, graph: {top_scopes: 8, scopes: [layer1/weights, layer2/biases]}}
  health:
    checks:
      - inspect: healthy
"""
ACCUMULATOR = """
import sys, time
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
def load():
    for run in ("train", "test"):
        EventAccumulator(f"{sys.argv[1]}/{run}").Reload()
load()  # pays for the imports
start = time.perf_counter()
for _ in range(3):
    load()
print((time.perf_counter() - start) / 3)
"""


def make_export(log: Path, students: int, export: Path) -> None:
    hand_in = io.BytesIO()
    with zipfile.ZipFile(hand_in, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in log.glob("*/*tfevents*"):
            archive.write(file, Path("logs", file.relative_to(log)))
    with zipfile.ZipFile(export, "w", zipfile.ZIP_DEFLATED, compresslevel=0) as archive:
        for n in range(1, students + 1):
            archive.writestr(f"student{n:03}_{1000 + n}_{5000 + n}_logs.zip", hand_in.getvalue())


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds, and the peak in MB of the process and its workers together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        except psutil.Error:
            pass  # one has just ended
        time.sleep(0.05)
    return time.perf_counter() - start, peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--log", type=Path, help="a default demo's log (default: make one)")
    parser.add_argument("--r", action="store_true", help="also time grade_submissions() in R")
    args = parser.parse_args()
    grade = [sys.executable, "-m", "tutor", "grade", "class.zip", "--rubric", "r.yml"]
    commands = {"tutor grade": grade}
    if args.r:
        call = 'invisible(tutor::grade_submissions("class.zip", rubric = "r.yml"))'
        commands["grade_submissions() in R"] = ["Rscript", "-e", call]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        log = args.log or folder / "log"
        if not args.log:
            demo = [sys.executable, "-m", "tutor.mnist", f"--summaries_dir={log}"]
            subprocess.run(demo, check=True, stdout=subprocess.DEVNULL)
        size = sum(file.stat().st_size for file in log.glob("*/*tfevents*"))
        print(f"{args.students} submissions of {size / 1e6:.1f} MB each", flush=True)
        make_export(log, args.students, folder / "class.zip")
        (folder / "r.yml").write_text(RUBRIC, encoding="utf-8")
        load = [sys.executable, "-c", ACCUMULATOR, str(log)]
        baseline = args.students * float(subprocess.check_output(load, stderr=subprocess.DEVNULL))
        print(f"event accumulator, loading only: {baseline:.0f} s (from 3 logs, on one core)")
        for name, command in commands.items():
            (folder / "grades.csv").unlink(missing_ok=True)
            seconds, peak = measure(command, folder)
            with open(folder / "grades.csv", encoding="utf-8-sig") as file:
                full = sum(row["score"] == row["max_score"] for row in csv.DictReader(file))
            if full != args.students:
                sys.exit(f"{name} gave full marks to {full} of {args.students}.")
            print(f"{name}: {seconds:.1f} s, {peak:.0f} MB, {seconds / baseline:.2f} of that time")


if __name__ == "__main__":
    main()
