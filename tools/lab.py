"""`run.py lab [DIR]`: hands out the lessons and opens them in JupyterLab."""

import argparse
import os
import sys
from pathlib import Path

from tutor.classroom.student.handout import copy_lessons
from tutor.errors import TutorError

ROOT = Path(__file__).parent.parent


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="python3 run.py lab",
        usage="%(prog)s [DIR] [OPTION...]",
        description="Open the lessons in JupyterLab. Your work stays in DIR (default: my-lessons).",
        epilog="Other options go to JupyterLab, such as --no-browser and --port=8890.",
        allow_abbrev=False,
    )
    parser.add_argument("--locale", type=str.lower, help="ko, ru or es, for translated lessons")
    ours, arguments = parser.parse_known_args(arguments)
    named = arguments and not arguments[0].startswith("-")
    usual = f"my-lessons-{ours.locale}" if ours.locale else "my-lessons"
    folder = Path(arguments.pop(0) if named else ROOT / usual).expanduser().absolute()
    copy_lessons(folder, locale=ours.locale)
    print(f"tutor: your lessons are in {folder}. Stop JupyterLab with Ctrl-C.", file=sys.stderr)

    from jupyterlab.labapp import main as jupyterlab

    os.chdir(folder)
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # as in a container
    jupyterlab(["--allow-root", *arguments] if as_root else arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except TutorError as error:
        print(f"tutor: {error}", file=sys.stderr)
        sys.exit(2)
