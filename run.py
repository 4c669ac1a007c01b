#!/usr/bin/env python3
"""Sets up R, Python and Jupyter, then runs a task. It needs only Python 3.9 or newer.

usage: python3 run.py [OPTION...] TASK

tasks:
  demo [FLAGS]      train in Python and in R, then compare the two logs
  lab [DIR]         open the lessons in JupyterLab; --locale ko, ru or es translates them
  exec COMMAND...   run any command in the environment
  clean [--all]     remove old environments; with --all, the present one too
  test [PART...]    run the linters and the tests; `test quick` leaves out the slow ones, and
                    `test release` tries the installs, the site, Trax and the oldest versions
  site              build the course's web site

options:
  --extras          add Trax, and xprof for TensorBoard's Profile tab
  --gpu             use TensorFlow's build for NVIDIA cards (Linux only; a large download)
  --oldest          use the oldest versions that the packages accept (Linux only)
  --with GROUP      add a group of packages: test, site (Quarto) or compilers

The environment lives in your cache folder. Set TUTOR_HOME to put it elsewhere.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys

if sys.version_info < (3, 9):
    print("tutor: this Python is older than 3.9. Install a newer one.", file=sys.stderr)
    sys.exit(2)

from bootstrap import SetupError
from bootstrap.clean import clean
from bootstrap.computer import WINDOWS, home
from bootstrap.install import set_up
from bootstrap.layout import PINS, ROOT, Layout

TASKS = ("demo", "lab", "test", "site")  # each runs tools/TASK.py
# A task gets the group of its own name. pyproject.toml lists the groups' packages.
GROUPS = sorted({file.stem for file in PINS.glob("*.json")} - {"course", "oldest"})
TEST_TOOLS = {"pytest", "ruff", "mypy", "lint-imports", "tools/lint.R", "tools/testthat.R"}


def parse(words: list[str]) -> tuple[set[str], list[str], list[str]]:
    """The options, the groups, and the task with its own words."""
    options, groups = set(), []
    while words[:1] in (["--extras"], ["--gpu"], ["--oldest"], ["--with"]):
        option, *words = words
        if option != "--with":
            options.add(option.lstrip("-"))
        elif words and words[0] in GROUPS:
            groups.append(words.pop(0))
        else:
            raise SetupError(f"--with needs the name of a group: {', '.join(GROUPS)}.")
    if "oldest" in options and (len(options) > 1 or set(groups) - {"test"}):
        raise SetupError("--oldest has its own packages, and takes no other option.")
    if options & {"gpu", "oldest"} and sys.platform != "linux":
        raise SetupError("--gpu and --oldest are only for Linux. On Windows, use WSL 2.")
    if words[:1] == ["exec"] and TEST_TOOLS & set(words[1:4]):
        groups.append("test")
    groups += [task for task in words[:1] if task in GROUPS]
    return options, [] if "oldest" in options else sorted(set(groups)), words


def main(arguments: list[str]) -> int:
    options, groups, words = parse(arguments)
    task, *rest = words or [""]
    if task == "clean" and rest in ([], ["--all"]):
        clean(home(), everything=bool(rest))
        return 0
    if task not in TASKS and not (task == "exec" and rest):
        asked = task in ("-h", "--help")
        print(__doc__, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    script = ROOT / "tools" / f"{task}.py"
    if task != "exec" and not script.exists():
        raise SetupError(f"this copy of the repository has no {script}.")
    env = Layout(home(), next(iter(options - {"extras"}), "course"))
    set_up(env, groups, "extras" in options)
    command = rest if task == "exec" else [str(env.python), str(script), *rest]
    variables = env.variables("extras" in options)
    # A hint's command must start with run.py, except in JupyterLab's terminal, which has `tutor`.
    variables["TUTOR_RUN_PY"] = "" if task in ("lab", "site") else str(ROOT / "run.py")
    return run(command, variables)


def run(command: list[str], variables: dict[str, str]) -> int:
    program = shutil.which(command[0], path=variables["PATH"])
    if program is None:
        print(f"tutor: there is no command {command[0]!r}. Check its spelling.", file=sys.stderr)
        return 127
    if WINDOWS:
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
        return subprocess.call([program, *command[1:]], env=variables)
    os.execve(program, [program, *command[1:]], variables)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetupError as error:
        print(f"tutor: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"tutor: {error}", file=sys.stderr)
        print("To set up in another folder or on another disk, set TUTOR_HOME.", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("\ntutor: stopped. Run the same command to go on.", file=sys.stderr)
        sys.exit(130)
