"""`tutor export LOG [-o FILE]`"""

import argparse
import io
import sys
from pathlib import Path

from tutor.errors import TutorError
from tutor.logs import Log
from tutor.logs.sources import is_wanted
from tutor.text import count, printable
from tutor.views.files import replacing
from tutor.views.tables import damage_warnings, load_for_table, write_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a folder, an event file or a zip")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")


def run(args: argparse.Namespace) -> int:
    log = load_for_table(args.log, "scalar")
    for warning in damage_warnings(log):
        print(f"tutor export: warning: {warning}", file=sys.stderr)
    if args.output in (None, "-"):
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8")
        rows = write_csv(log, sys.stdout)
    else:
        rows = _save(log, Path(args.output).expanduser())
        print(f"Wrote {count(rows, 'row')} to {printable(args.output)}", file=sys.stderr)
    if not rows:
        print("tutor export: warning: the log holds no scalars.", file=sys.stderr)
    return 0


def _save(log: Log, path: Path) -> int:
    target = path.resolve()
    if is_wanted(target.name) or target == Path(log.path).expanduser().resolve():
        raise TutorError(f"'{printable(str(path))}' is a log's name. Try -o scalars.csv instead.")
    with replacing(path) as file:
        return write_csv(log, file)
