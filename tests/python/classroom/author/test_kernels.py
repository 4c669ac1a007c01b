"""Kernels start, whatever else runs on the computer, and none is left running."""

import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack

import psutil
import pytest
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

import tutor
from boards import alive
from demos import posix_only
from tutor.classroom.author.kernels import run_cells
from tutor.classroom.lessons.source import Block

pytestmark = [pytest.mark.slow, posix_only]
WRITE = {"python": "open('ran', 'w').close()", "r": "file.create('ran')"}


def assert_runs(language, folder):
    assert run_cells([Block(WRITE[language], True)], language, folder, go_on=False) is None
    assert (folder / "ran").exists()


@pytest.mark.parametrize("language", WRITE)
def test_another_program_takes_the_ports_that_jupyter_picked(language, tmp_path, monkeypatch):
    pick = AsyncKernelManager.write_connection_file
    with ExitStack() as other_program:

        def pick_and_lose(manager, **options):
            pick(manager, **options)
            if manager.transport == "tcp":
                for port in manager.ports:
                    other_program.enter_context(socket.create_server((manager.ip, port)))

        monkeypatch.setattr(AsyncKernelManager, "write_connection_file", pick_and_lose)
        assert_runs(language, tmp_path)


def test_python_cells_import_a_tutor_that_is_not_installed_as_in_the_r_package(
    tmp_path, monkeypatch
):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    cell = Block(f"import tutor\nassert tutor.__file__ == {tutor.__file__!r}", True)
    assert run_cells([cell], "python", tmp_path, go_on=False) is None


def test_a_temporary_folder_whose_name_is_too_long_for_a_socket(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory(prefix="폴더" * 15) as long:  # 30 letters, but 90 bytes
        monkeypatch.setattr(tempfile, "tempdir", long)
        assert_runs("python", tmp_path)


def test_a_ctrl_c_while_the_kernel_starts_ends_it(tmp_path, monkeypatch):
    others, kernels = set(psutil.Process().children()), []

    def interrupt(client):
        kernels.extend(set(psutil.Process().children()) - others)
        raise KeyboardInterrupt

    monkeypatch.setattr(NotebookClient, "start_new_kernel_client", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run_cells([Block("1", True)], "r", tmp_path, go_on=False)
    assert [alive(kernel) for kernel in kernels] == [False]


INTERRUPTED_LAUNCH = """
import asyncio, pathlib, signal
from jupyter_client import LocalProvisioner
from tutor.classroom.author.kernels import run_cells

async def press_ctrl_c(provisioner, **options):
    asyncio.get_running_loop().call_soon(signal.raise_signal, signal.SIGINT)

LocalProvisioner.post_launch = press_ctrl_c
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    run_cells([], "r", pathlib.Path(), go_on=False)
except KeyboardInterrupt:
    raise SystemExit(130)
"""


def test_a_ctrl_c_inside_jupyters_launch_gives_no_other_error(tmp_path):
    """In a process of its own, because it leaves Jupyter's event loop with a task half done."""
    command = [sys.executable, "-c", INTERRUPTED_LAUNCH]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (130, "")
