"""Commands for the user to type, spelled so that they work where the user is."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from tutor import bundled


def tutor_command(*words: str) -> str:
    """`tutor WORDS`, or its longer form where the user's shell would not find ours."""
    if run_py := os.getenv("TUTOR_RUN_PY"):  # the user's shell is outside the environment
        run_py = "run.py" if Path(run_py).parent == Path.cwd() else run_py
        return quoted("python" if os.name == "nt" else "python3", run_py, "exec", "tutor", *words)
    found = shutil.which("tutor")
    if found and Path(found).parent == Path(sys.executable).parent:
        return quoted("tutor", *words)
    return quoted(sys.executable, "-m", "tutor", *words)


def doctor_command() -> str:
    """The R package brings no command."""
    return "tutor::doctor()" if bundled.IN_R_PACKAGE else tutor_command("doctor")


def quoted(*words: str) -> str:
    if os.name == "nt":  # cmd takes < and > for files, unless they are in quotes
        return " ".join(f'"{word}"' if re.search("[ <>&]", word) else word for word in words)
    return shlex.join(words)
