"""The `tutor` command: arguments in, exit status out.

Each command is a module here, with `add_arguments(parser)` and `run(args) -> int`.
Exit status: 0 all is well, 1 the logs differ or have a problem, 2 the job could not be done.
"""

import argparse
import io
import os
import sys
from importlib import import_module

from tutor import __version__
from tutor.errors import TutorError

COMMANDS: dict[str, str] = {
    "assign": "Build an assignment of your own from one source.",
    "board": "Start TensorBoard for a folder of logs.",
    "demo": "Write the demo in Python and in R, for you to change.",
    "doctor": "Check the R, Python and Jupyter set-up.",
    "export": "Write the scalars of a log as CSV.",
    "grade": "Grade the logs that a class handed in.",
    "inspect": "Say what a log holds and what is wrong with it.",
    "lessons": "Hand out the lessons as notebooks.",
    "report": "Write one HTML page about one or more logs.",
    "validate": "Compare two logs, and say where and why they differ.",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack a tag's letters
    parser = argparse.ArgumentParser(prog="tutor", description="Tools for TensorBoard logs.")
    parser.add_argument("--version", action="version", version=f"tutor {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:  # only the chosen command's imports are paid for
            import_module(f"tutor.cli.{name}").add_arguments(command)
    args = parser.parse_args(argv)
    try:
        status = import_module(f"tutor.cli.{args.command}").run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as in `tutor export LOG | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (TutorError, OSError) as error:
        print(f"tutor {args.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
