"""Kernels start, whatever else runs on the computer, and none is left running."""

import asyncio
import socket
import tempfile
from contextlib import ExitStack

import psutil
import pytest
from jupyter_client import AsyncKernelManager, LocalProvisioner
from nbclient import NotebookClient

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


def test_a_temporary_folder_whose_name_is_too_long_for_a_socket(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory(prefix="폴더" * 15) as long:  # 30 letters, but 90 bytes
        monkeypatch.setattr(tempfile, "tempdir", long)
        assert_runs("python", tmp_path)


@pytest.mark.parametrize("in_a_task", [False, True])
def test_a_ctrl_c_while_the_kernel_starts_ends_it(in_a_task, tmp_path, monkeypatch):
    others, kernels = set(psutil.Process().children()), []

    def interrupt(client):
        kernels.extend(set(psutil.Process().children()) - others)
        raise KeyboardInterrupt

    async def interrupt_soon(provisioner, **options):
        asyncio.get_running_loop().call_soon(interrupt, None)

    if in_a_task:  # which Jupyter then leaves half done
        monkeypatch.setattr(LocalProvisioner, "post_launch", interrupt_soon)
    else:
        monkeypatch.setattr(NotebookClient, "start_new_kernel_client", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run_cells([Block("1", True)], "r", tmp_path, go_on=False)
    assert [alive(kernel) for kernel in kernels] == [False]
