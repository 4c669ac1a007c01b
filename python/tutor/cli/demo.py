"""`tutor demo DIR`"""

import argparse
from pathlib import Path

from tutor.classroom.student.demo import NAMES, copy_demo
from tutor.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", metavar="DIR", help="the folder; files already there are kept")


def run(args: argparse.Namespace) -> int:
    new = [path.name for path in copy_demo(args.dir)]
    for name in NAMES:
        path = printable(str(Path(args.dir, name)))
        print(f"Wrote {path}" if name in new else f"Kept {path}, which was there already")
    print("Change them as you like. Run one with python, and the other with Rscript.")
    return 0
