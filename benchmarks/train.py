"""The two demos beside the classic tutorial and a plain port, as whole processes.

python3 run.py exec python benchmarks/train.py [--repeats 5] [--all]
    [--shortcuts STEPS] [--beside DIR]
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import measure

HERE = Path(__file__).parent
DEMO = ["--summaries_dir={log}", "--max_steps={steps}"]
PYTHON_DEMO = [sys.executable, "-m", "tutor.mnist", *DEMO]
PROGRAMS = {
    "classic tutorial": ([sys.executable, f"{HERE}/classic_tutorial.py", "{log}", "{steps}"], 1000),
    "Python demo": (PYTHON_DEMO, 1000),
    "R demo": (["Rscript", f"{HERE.parent}/mnist_summaries.R", *DEMO], 1000),
    "floor": ([sys.executable, f"{HERE}/floor.py", "{steps}"], 1000),
}
SLOW = {
    "Python demo, 10,000 steps": (PYTHON_DEMO, 10_000),
    "plain port": ([sys.executable, f"{HERE}/plain_port.py", "{log}", "{steps}"], 1000),
}
WITHOUT = """
import contextlib, runpy
from tutor.training import shortcuts
shortcuts.%s = contextlib.nullcontext
runpy.run_module("tutor.mnist", run_name="__main__")
"""
SHORTCUTS = {
    f"Python demo, less `{name}`": [sys.executable, "-c", WITHOUT % name, *DEMO]
    for name in ("without_collecting", "without_keras")
}


def run(command: list[str], steps: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as log:
        return measure([word.format(log=log, steps=steps) for word in command])[:2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--all", action="store_true", help=f"add: {'; '.join(SLOW)}")
    parser.add_argument("--shortcuts", type=int, metavar="STEPS", help="leave out each in turn")
    parser.add_argument("--beside", metavar="DIR", help="add the Python demo of another checkout")
    args = parser.parse_args()
    repeats = args.repeats
    programs = PROGRAMS | (SLOW if args.all else {})
    if args.shortcuts:
        commands = {"Python demo": PYTHON_DEMO} | SHORTCUTS
        programs = {name: (command, args.shortcuts) for name, command in commands.items()}
    if args.beside:
        other = ["env", f"PYTHONPATH={Path(args.beside, 'python')}", *PYTHON_DEMO]
        programs["Python demo of the other checkout"] = other, 1000
    run(PYTHON_DEMO, 10)  # so that no program pays for reading TensorFlow from the disk
    rounds = [{name: run(*program) for name, program in programs.items()} for _ in range(repeats)]
    times = {name: [each[name][0] for each in rounds] for name in programs}
    print(f"| program | seconds (median of {repeats}) | range | times the Python demo | peak MB |")
    print("|---|---|---|---|---|")
    for name, seconds in times.items():
        median, peak = statistics.median(seconds), max(each[name][1] for each in rounds)
        ratio = median / statistics.median(times["Python demo"])
        spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
        print(f"| {name} | {median:.1f} | {spread} | {ratio:.2f} | {peak:.0f} |")


if __name__ == "__main__":
    main()
