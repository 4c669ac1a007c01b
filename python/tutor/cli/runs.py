"""`tutor runs LOG [-o FILE]`"""

import argparse
import sys

from tutor.api.rank import rank_log
from tutor.text import count, printable
from tutor.views.files import check_output, replacing, standard_output
from tutor.views.ranking import IS_RANKING, as_text, write_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="LOG", help="a folder that holds the trainings, or a zip of it")
    add("--by", metavar="NAME", help="the measure; default: a held-out score or loss")
    add("--best", choices=("low", "high"), help="which is good, if NAME does not tell")
    add("--group-seeds", action="store_true", help="show the mean and the spread over seeds")
    add("-o", "--output", metavar="FILE", help="write the table as CSV; - for standard output")
    add("--force", action="store_true", help="replace FILE even if it is not an earlier table")


def run(args: argparse.Namespace) -> int:
    path = None
    if args.output not in (None, "-"):
        path = check_output(args.output, IS_RANKING, force=args.force, inputs=[args.log])
    ranking = rank_log(args.log, args.by, args.best, args.group_seeds)
    if args.output is None:
        print(as_text(ranking))
        return 0
    print(*ranking.notes, sep="\n", file=sys.stderr)
    if path:
        with replacing(path) as file:
            write_csv(ranking, file)
        rows = count(len(ranking.rows), "row")
        print(f"Wrote {rows} to {printable(args.output)}", file=sys.stderr)
    else:
        write_csv(ranking, standard_output())
    return 0
