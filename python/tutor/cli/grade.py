"""`tutor grade DIR --lesson N`"""

import argparse

from tutor.classroom.grading.grade import grade
from tutor.classroom.grading.progress import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", metavar="DIR", help="one folder or zip for each student, or a zip of those")
    rubric = parser.add_mutually_exclusive_group(required=True)
    rubric.add_argument("--lesson", metavar="N", help="grade by this lesson's rubric")
    rubric.add_argument("--rubric", metavar="FILE", help="grade by a rubric of your own")
    add("--roster", metavar="FILE", help="a CSV of the class, to add those who handed in nothing")
    add(
        "-o",
        "--output",
        metavar="FILE",
        default="grades.csv",
        help="the CSV to write (default: grades.csv); the pages go beside it",
    )


def run(args: argparse.Namespace) -> int:
    with progress_bar() as report:
        table, summary = grade(
            args.submissions, args.lesson, args.rubric, args.roster, args.output, report
        )
    print(summary)
    return 1 if any(table["problem"]) else 0
