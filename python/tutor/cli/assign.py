"""`tutor assign SOURCE.md DIR`"""

import argparse
import sys

from tutor.classroom.author.assign import build_assignment
from tutor.classroom.author.trial import FailedTrial
from tutor.cli.lessons import add_notebook_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE.md", help="the prose, the starters and the solutions")
    add("dir", metavar="DIR", help="the folder that gets student/ and instructor/")
    add("--no-run", dest="run", action="store_false", help="do not try solutions and starters")
    add("--rubric", metavar="FILE", help="default: SOURCE.yml")
    add_notebook_arguments(parser)
    add("--example", action="store_true", help="first write the worked example to SOURCE.md")
    add("--force", action="store_true", help="replace files that changed since the last build")


def run(args: argparse.Namespace) -> int:
    names = ("run", "rubric", "language", "format", "install_from", "example", "force")
    try:
        build_assignment(args.source, args.dir, **{name: getattr(args, name) for name in names})
    except FailedTrial as error:
        print(f"tutor assign: {error}", file=sys.stderr)
        return 1
    return 0
