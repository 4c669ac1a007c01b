"""`tutor validate [A B]`"""

import argparse
import json

from tutor.api.validate import DEMO_A, DEMO_B, validate_logs
from tutor.checks.compare import LEVELS
from tutor.views.comparison import as_json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", nargs="?", help=f"a folder, event file or zip (default: {DEMO_A})")
    add("b", metavar="B", nargs="?", help=f"the log to compare it with (default: {DEMO_B})")
    add(
        "--level",
        choices=LEVELS,
        default="tags",
        help="tags (the default): runs, tags, kinds and name scopes; steps: also each tag's "
        "steps; values: also every value, bit for bit",
    )
    add("--graph", action="store_true", help="also compare what the graphs compute, op by op")
    add("--rtol", type=float, default=0, help="accept values within this relative distance")
    add("--atol", type=float, default=0, help="accept values within this absolute distance")
    each = "; may be repeated"
    add("--tags", action="append", metavar="PATTERN", help="compare only these: 'layer1/*'" + each)
    add("--exclude", action="append", metavar="PATTERN", help="leave out tags, or 'graph'" + each)
    add("--runs", action="append", metavar="A=B", help="pair two runs: test=validation" + each)
    add("--json", action="store_true", help="print the result as JSON")


def run(args: argparse.Namespace) -> int:
    result = validate_logs(
        args.a,
        args.b,
        level=args.level,
        rtol=args.rtol,
        atol=args.atol,
        tags=args.tags,
        exclude=args.exclude,
        runs=args.runs,
        graph=args.graph,
    )
    print(json.dumps(as_json(result), indent=2) if args.json else result)
    return 0 if result.ok else 1
