"""`tutor grade DIR --lesson N`"""

import argparse
from dataclasses import fields

from tutor.classroom.grading.console import Console
from tutor.classroom.grading.grade import GradeOptions, grade


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", metavar="DIR", help="a folder or zip with the students' hand-ins")
    rubric = parser.add_mutually_exclusive_group(required=True)
    rubric.add_argument("--lesson", metavar="N", help="grade by this lesson's rubric")
    rubric.add_argument("--rubric", metavar="FILE", help="grade by a rubric of your own")
    add("--roster", metavar="FILE", help="a CSV or .xlsx that says who is in the class")
    add(
        "--columns",
        metavar="ROLE=HEADER,...",
        type=_columns,
        help="the roster's name, id, login and group columns, as in name=First+Last,id=Number",
    )
    add("--pattern", metavar="TEXT", help="how to read unusual file names, as in 'cs101_{id}_*'")
    add("--encoding", metavar="NAME", help="of your files that are not Unicode, such as cp1250")
    add("--match-only", action="store_true", help="show who is who, and mark nothing")
    add(
        "--attempt",
        choices=["best", "latest"],
        default="best",
        help="which of a student's attempts counts (default: best)",
    )
    add("--gradebook", metavar="FILE", help="Canvas's export or Moodle's worksheet, to fill in")
    add("--assignment", metavar="TITLE", help="the column to fill in Canvas's export")
    add(
        "-o",
        "--output",
        metavar="FILE",
        default="grades.csv",
        help="the CSV to write (default: grades.csv); the other files go beside it",
    )
    add("--force", action="store_true", help="replace other files, such as another lesson's grades")


def _columns(text: str) -> dict[str, list[str]]:
    pairs = [part.partition("=") for part in text.split(",")]
    if not all(equals for _, equals, _ in pairs):
        raise argparse.ArgumentTypeError("write them as in name=First+Last,id=Number")
    return {role.strip(): headers.split("+") for role, _, headers in pairs}


def run(args: argparse.Namespace) -> int:
    options = GradeOptions(**{one.name: getattr(args, one.name) for one in fields(GradeOptions)})
    return 0 if grade(options, Console())[1] else 1
