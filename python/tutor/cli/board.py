"""`tutor board LOG`"""

import argparse
import time

from tutor.board.launch import launch_board
from tutor.errors import TutorError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="LOG", help="a folder, an event file or a zip")
    add("--port", type=int, default=0, help="default: a free one")
    add("--timeout", type=float, default=60, help="seconds to wait for an answer (default: 60)")
    add("--all-points", action="store_true", help="show every point, not a sample")
    add("--python-loader", action="store_true", help="use TensorBoard's Python loader")


def run(args: argparse.Namespace) -> int:
    board = launch_board(
        args.log,
        port=args.port,
        timeout=args.timeout,
        all_points=args.all_points,
        python_loader=args.python_loader,
    )
    try:
        print(f"TensorBoard is at {board.url} (Ctrl-C stops it)", flush=True)
        while board._running():
            time.sleep(0.5)
        raise TutorError(f"TensorBoard stopped. Start it again. It said:{board._last_words()}")
    except KeyboardInterrupt:
        return 0
    finally:
        board.stop()
