"""`tutor board LOG`"""

import argparse
import time

from tutor.board.frame import address_on_hub
from tutor.board.launch import launch_board
from tutor.errors import TutorError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="LOG", help="a folder, an event file or a zip")
    add("--port", type=int, default=0, help="default: a free one")
    add("--timeout", type=float, default=60, help="seconds to wait for an answer (default: 60)")
    add("--all-points", action="store_true", help="show every point, not a sample")


def run(args: argparse.Namespace) -> int:
    board = launch_board(args.log, port=args.port, timeout=args.timeout, all_points=args.all_points)
    try:
        print(f"TensorBoard is at {board.url} (Ctrl-C stops it)", flush=True)
        if on_hub := address_on_hub(board.url):
            print(f"On this hub, put {on_hub} after the name of the hub's host.", flush=True)
        while board._running():
            time.sleep(0.5)
        raise TutorError(f"TensorBoard stopped. Start it again. It said:{board._last_words()}")
    except KeyboardInterrupt:
        return 0
    finally:
        board.stop()
