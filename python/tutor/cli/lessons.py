"""`tutor lessons DIR`"""

import argparse

from tutor.classroom.lessons.notebooks import FORMATS
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths
from tutor.classroom.student.handout import copy_lessons
from tutor.locales import LOCALES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", metavar="DIR", help="the folder; files already there are kept")
    parser.add_argument("--solutions", action="store_true", help="the solved lessons instead")
    parser.add_argument("--locale", type=str.lower, choices=LOCALES, help="default: English")
    add_notebook_arguments(parser)


def add_notebook_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--language", type=str.lower, choices=LANGUAGES, help="default: both")
    add("--format", choices=FORMATS, default="ipynb", help="default: ipynb")
    add("--install-from", metavar="ADDRESS", help="where a notebook on Colab gets tutor from")


def run(args: argparse.Namespace) -> int:
    written = copy_lessons(
        args.dir,
        language=args.language,
        solutions=args.solutions,
        format=args.format,
        install_from=args.install_from,
        locale=args.locale,
    )
    for path in written:
        print(path)
    new = sum(path.suffix == f".{args.format}" for path in written)
    kept = len(lesson_paths()) * (1 if args.language else len(LANGUAGES)) - new
    print(f"New lessons: {new}. Already there, and left as they are: {kept}.")
    if kept and args.install_from:
        print("To get those with another address, choose a new folder.")
    return 0
