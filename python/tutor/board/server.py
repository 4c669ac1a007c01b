"""The process behind `tutor board`: TensorBoard, tied to the life of whoever started it.

It is run by its path and imports nothing of tutor, which may live inside the R package.
Arguments: the parent's process id, whether TensorFlow is needed, then TensorBoard's flags.
"""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
from types import ModuleType

import psutil


def exit_with(parent: psutil.Process) -> None:
    """A parent that is killed cannot clean up, so we watch it. Our data server does the same."""
    with suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)


def main(parent_id: str, needs_tensorflow: str, *flags: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # interrupting a cell must not end the board
    threading.Thread(target=exit_with, args=[psutil.Process(int(parent_id))], daemon=True).start()

    from tensorboard_data_server import server_binary

    # TensorFlow costs seconds and most of the memory. Without the data server, it reads the files.
    if needs_tensorflow == "False" and server_binary():
        sys.modules["tensorboard.compat.notf"] = ModuleType("notf")  # TensorBoard's own switch

    from tensorboard import program

    tensorboard = program.TensorBoard()
    tensorboard.configure(["tensorboard", *flags])
    try:
        print(f"\nServing {tensorboard.launch()}", flush=True)
    except program.TensorBoardServerException as error:
        sys.exit(error.msg)
    threading.Event().wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
