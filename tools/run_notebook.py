"""Runs a notebook in its own folder, and saves the outputs in it.

`jupyter execute` does the same, but always on TCP ports, which another program can take.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tutor.classroom.author.kernels import CELL_SECONDS, kernel_manager


def run(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    with kernel_manager(notebook.metadata.kernelspec.name) as manager:
        client = NotebookClient(notebook, manager, timeout=CELL_SECONDS, startup_timeout=300)
        client.execute(cwd=str(path.parent), cleanup_kc=True)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    run(Path(sys.argv[1]))
