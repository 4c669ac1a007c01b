"""`tutor report LOG... -o FILE`"""

import argparse

from tutor.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("logs", metavar="LOG", nargs="+", help="a folder, an event file or a zip")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the page to write")


def run(args: argparse.Namespace) -> int:
    from tutor.views.report import write_report  # --help need not wait for matplotlib

    print(f"Wrote {printable(str(write_report(args.logs, args.output)))}")
    return 0
