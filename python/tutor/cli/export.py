"""`tutor export LOG [-o FILE]`"""

import argparse
import sys

from tutor.text import count, printable
from tutor.views.files import begins_with, check_output, replacing, standard_output
from tutor.views.tables import damage_warnings, load_for_table, write_csv

_IS_EXPORT = begins_with("run,tag,step,wall_time,value\n")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="LOG", help="a folder, an event file or a zip")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add("--force", action="store_true", help="replace FILE even if it is not an earlier export")


def run(args: argparse.Namespace) -> int:
    path = None
    if args.output not in (None, "-"):
        path = check_output(args.output, _IS_EXPORT, force=args.force, inputs=[args.log])
    log = load_for_table(args.log, "scalar")
    for warning in damage_warnings(log):
        print(f"tutor export: warning: {warning}", file=sys.stderr)
    if path:
        with replacing(path) as file:
            rows = write_csv(log, file)
        print(f"Wrote {count(rows, 'row')} to {printable(args.output)}", file=sys.stderr)
    else:
        rows = write_csv(log, standard_output())
    if not rows:
        print("tutor export: warning: the log holds no scalars.", file=sys.stderr)
    return 0
