"""`tutor lessons DIR`"""

import argparse

from tutor.classroom.lessons.handout import FORMATS, copy_lessons
from tutor.classroom.lessons.source import LANGUAGES, lesson_paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dir", metavar="DIR", help="the folder; files already there are kept")
    parser.add_argument("--language", type=str.lower, choices=LANGUAGES, help="default: both")
    parser.add_argument("--solutions", action="store_true", help="the solved lessons instead")
    parser.add_argument("--format", choices=FORMATS, default="ipynb", help="default: ipynb")


def run(args: argparse.Namespace) -> int:
    written = copy_lessons(
        args.dir, language=args.language, solutions=args.solutions, format=args.format
    )
    for path in written:
        print(path)
    kept = len(lesson_paths()) * (1 if args.language else len(LANGUAGES)) - len(written)
    print(f"New lessons: {len(written)}. Already there, and left as they are: {kept}.")
    return 0
