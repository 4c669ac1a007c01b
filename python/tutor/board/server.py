"""The process behind `tutor board`: TensorBoard, tied to the life of whoever started it.

It is run by its path and imports nothing of tutor, which may live inside the R package. Its
settings come as JSON on standard input, because any account can list a process's
arguments, and they hold the board's secret.
"""

import json
import signal
import sys
import time
from contextlib import suppress
from types import ModuleType

import google_crc32c
import psutil


def do_without_tensorflow() -> None:
    """TensorFlow costs seconds and most of the memory, and has no public switch in TensorBoard.

    TensorBoard's own stand-in for it works out checksums byte by byte, so it gets a fast function.
    """
    sys.modules["tensorboard.compat.notf"] = ModuleType("notf")
    from tensorboard.compat.tensorflow_stub import pywrap_tensorflow

    pywrap_tensorflow.crc32c = google_crc32c.value


def main(flags: list[str], needs_tensorflow: bool, parent_id: int) -> None:
    parent = psutil.Process(parent_id)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # interrupting a cell must not end the board
    if not needs_tensorflow:
        do_without_tensorflow()
    from tensorboard import program

    tensorboard = program.TensorBoard()
    tensorboard.configure(["tensorboard", *flags])
    try:
        print(f"\nServing {tensorboard.launch()}", flush=True)
    except program.TensorBoardServerException as error:
        sys.exit(error.msg)
    with suppress(psutil.Error):  # a parent that is killed cannot clean up, so we watch it
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)


if __name__ == "__main__":
    main(**json.load(sys.stdin))
