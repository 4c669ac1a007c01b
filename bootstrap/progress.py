"""The progress bar of the set-up. It shows only in a terminal."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def filling(folder: Path, megabytes: int) -> Iterator[None]:
    """The installers report no totals, so the bar follows the disk toward an expected size."""
    from tqdm import tqdm

    start = shutil.disk_usage(folder).used
    finished = threading.Event()

    def follow() -> None:
        while not finished.wait(0.5):
            written = (shutil.disk_usage(folder).used - start) / 1e6
            bar.n = max(bar.n, min(written, 0.99 * megabytes))
            bar.refresh()

    style = "{percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(total=megabytes, bar_format=style, ncols=60, leave=False, disable=None) as bar:
        follower = threading.Thread(target=follow)
        follower.start()
        try:
            yield
        finally:
            finished.set()
            follower.join()
