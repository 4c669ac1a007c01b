"""Run a notebook's cells in a real kernel: this Python, or the R that the instructor uses."""

import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import v4

import tutor
from tutor.classroom.lessons.source import NAMES, Block
from tutor.errors import TutorError

CELL_SECONDS = 1800
_ADVICE = "Or build for one language with --language, or run nothing with --no-run."


class Stop(NamedTuple):
    cell: Block
    reason: str


def run_cells(cells: list[Block], language: str, folder: Path, *, go_on: bool) -> Stop | None:
    """The first cell that failed, if one did. With `go_on`, later cells run after an error."""
    code = [cell for cell in cells if cell.is_code]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(cell.text) for cell in code])
    started: list[Block] = []
    with tempfile.TemporaryDirectory() as specs, tempfile.TemporaryFile() as noise:
        Path(specs, language).mkdir()
        spec = {"display_name": language, "language": language, **_command(language)}
        Path(specs, language, "kernel.json").write_text(json.dumps(spec))
        finder = KernelSpecManager(kernel_dirs=[specs])
        client = NotebookClient(
            notebook,
            AsyncKernelManager(kernel_name=language, kernel_spec_manager=finder),
            timeout=CELL_SECONDS,
            startup_timeout=300,
            allow_errors=go_on,
            on_cell_execute=lambda cell, cell_index: started.append(code[cell_index]),
        )
        try:
            with client.setup_kernel(cwd=str(folder), stdout=noise, stderr=noise, cleanup_kc=True):
                for index, cell in enumerate(notebook.cells):
                    client.execute_cell(cell, index)
        except CellExecutionError as error:
            kind = "" if language == "r" else f"{error.ename}: "  # R calls every error ERROR
            return Stop(started[-1], _short(kind + error.evalue))
        except CellTimeoutError:
            return Stop(started[-1], f"it ran for more than {CELL_SECONDS // 60} minutes")
        except (DeadKernelError, RuntimeError):
            if started:
                return Stop(started[-1], "the kernel died")
            noise.seek(0)
            said = _short(noise.read().decode(errors="replace")[-300:])
            package = "IRkernel" if language == "r" else "ipykernel"
            raise TutorError(
                f"The {NAMES[language]} kernel did not start ({said}). "
                f"Install the package {package}. {_ADVICE}"
            ) from None
    return None


def _command(language: str) -> dict[str, object]:
    if language == "python":
        home = str(Path(tutor.__file__).parent.parent)  # which may lie inside the R package
        path = os.pathsep.join(filter(None, [os.getenv("PYTHONPATH"), home]))
        argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        return {"argv": argv, "env": {"PYTHONPATH": path}}
    if "R_HOME" not in os.environ and "ir" in KernelSpecManager().find_kernel_specs():
        registered = KernelSpecManager().get_kernel_spec("ir")
        return {"argv": registered.argv, "env": registered.env}
    r_home = os.getenv("R_HOME")  # set when R is the caller
    r = shutil.which("R", path=os.path.join(r_home, "bin") if r_home else None)
    if r is None:
        raise TutorError(f"Cannot find R, to run the R solutions. Install it. {_ADVICE}")
    return {"argv": [r, "--no-echo", "-e", "IRkernel::main()", "--args", "{connection_file}"]}


def _short(message: str) -> str:
    plain = " ".join(re.sub(r"\x1b\[[\d;]*m", "", message).split()).rstrip(".")
    return plain if len(plain) <= 400 else plain[:397] + "..."
