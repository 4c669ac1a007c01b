"""The `tutor` command: arguments in, exit status out.

Each command is a module here, with `add_arguments(parser)` and `run(args) -> int`.
Exit status: 0 all is well, 1 the logs differ or have a problem, 2 the job could not be done.
"""

import argparse
import errno
import io
import sys
from importlib import import_module
from typing import Any

from tutor import __version__
from tutor.disk import explaining_a_full_disk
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
    "runs": "Say which training in a folder is best.",
    "validate": "Compare two logs, and say where and why they differ.",
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)
    parser = argparse.ArgumentParser(prog="tutor", description="Tools for TensorBoard logs.")
    parser.add_argument("--version", action="version", version=f"tutor {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if argv[:1] == [name]:  # only the chosen command's imports are paid for
            import_module(f"tutor.cli.{name}").add_arguments(command)
    args = parser.parse_args(argv)
    try:
        with explaining_a_full_disk():
            status = import_module(f"tutor.cli.{args.command}").run(args)
            sys.stdout.flush()
        return status
    except (TutorError, OSError) as error:
        print(f"tutor {args.command}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


class _Pipe(io.FileIO):
    """Its reader may leave early, as in `tutor validate | head -1`. The exit status must hold."""

    has_failed = False  # a failure is told once, and not again as Python ends

    def write(self, data: Any) -> int:
        try:
            return len(data) if self.has_failed else super().write(data)
        except OSError as error:
            self.has_failed = True
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # the latter on Windows
                raise
            return len(data)


def _forgiving(stream: Any) -> Any:
    """The stream, made to survive a closed pipe and a console that lacks a tag's letters."""
    if not isinstance(stream, io.TextIOWrapper):
        return stream or io.StringIO()  # None if the caller closed it
    stream.reconfigure(errors="backslashreplace")
    if stream not in (sys.__stdout__, sys.__stderr__) or stream.isatty():
        return stream
    pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
    at_once = bool(stream.line_buffering or stream.write_through)
    return io.TextIOWrapper(pipe, stream.encoding, stream.errors, line_buffering=at_once)
