"""`tutor inspect LOG`"""

import argparse
import json

from tutor.api.inspect import inspect_log
from tutor.views.inspection import as_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help="a folder, an event file or a zip")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    inspection = inspect_log(args.log)
    print(json.dumps(as_json(inspection), indent=2) if args.json else inspection)
    return 0 if inspection.healthy else 1
