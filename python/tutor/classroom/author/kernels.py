"""Run a notebook's cells in a real kernel: this Python, or the R that the instructor uses."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_client import AsyncKernelManager, LocalProvisioner
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import v4

import tutor
from tutor.classroom.lessons.source import NAMES, Block
from tutor.errors import TutorError
from tutor.text import without_colours

CELL_SECONDS = 1800
_SOCKET_PATH_BYTES = 103  # the limit on macOS. Linux allows four more.
_ADVICE = "Or build for one language with --language, or run nothing with --no-run."


class Stop(NamedTuple):
    cell: Block
    reason: str


@contextmanager
def kernel_manager(name: str, **options: Any) -> Iterator[AsyncKernelManager]:
    """Manages a kernel that listens on socket files, where the system allows it.

    With TCP, Jupyter picks free ports, and the kernel opens them a moment later. It dies if
    another program has taken one in between.
    """
    with tempfile.TemporaryDirectory() as folder:
        stem = os.path.join(folder, "kernel")  # Jupyter adds -1 to -5
        if os.name == "posix" and len(os.fsencode(f"{stem}-5")) <= _SOCKET_PATH_BYTES:
            options |= {"transport": "ipc", "ip": stem}
        manager = AsyncKernelManager(kernel_name=name, **options)
        try:
            yield manager
        finally:
            # nbclient leaves the kernel running after a Ctrl-C during its start. The manager's own
            # shutdown would go on with the task that was interrupted, and fail.
            if isinstance(manager.provisioner, LocalProvisioner) and manager.provisioner.process:
                manager.provisioner.process.kill()
                manager.provisioner.process.wait()
            manager.cleanup_connection_file()


def run_cells(cells: list[Block], language: str, folder: Path, *, go_on: bool) -> Stop | None:
    """The first cell that failed, if one did. With `go_on`, later cells run after an error."""
    code = [cell for cell in cells if cell.is_code]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(cell.text) for cell in code])
    started: list[Block] = []
    with _own_kernel(language) as manager, tempfile.TemporaryFile() as noise:
        client = NotebookClient(
            notebook,
            manager,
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
                f"It needs the package {package}. Install that if it is missing. {_ADVICE}"
            ) from None
    return None


@contextmanager
def _own_kernel(language: str) -> Iterator[AsyncKernelManager]:
    name = f"tutor-{language}"  # Jupyter would replace a kernel called "python" with its own
    with tempfile.TemporaryDirectory() as specs:
        Path(specs, name).mkdir()
        spec = {"display_name": language, "language": language, **_command(language)}
        Path(specs, name, "kernel.json").write_text(json.dumps(spec))
        finder = KernelSpecManager(kernel_dirs=[specs])
        with kernel_manager(name, kernel_spec_manager=finder) as manager:
            yield manager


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
    plain = " ".join(without_colours(message).split()).rstrip(".")
    return plain if len(plain) <= 400 else plain[:397] + "..."
