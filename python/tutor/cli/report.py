"""`tutor report LOG... -o FILE`"""

import argparse

from tutor.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("logs", metavar="LOG", nargs="+", help="a folder, an event file or a zip")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the page to write")
    parser.add_argument(
        "--force", action="store_true", help="replace FILE even if it is not a report"
    )


def run(args: argparse.Namespace) -> int:
    from tutor.api.report import write_report  # --help need not wait for matplotlib

    page = write_report(args.logs, args.output, force=args.force)
    print(f"Wrote {printable(str(page))}")
    return 0
