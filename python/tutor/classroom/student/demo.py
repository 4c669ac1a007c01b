"""Hands out the demo as one file in each language. tools/side_by_side.py makes the two files."""

from pathlib import Path

import tutor
from tutor.arguments import PathLike, one_path
from tutor.views.files import write_if_absent

ORIGINALS = Path(tutor.__file__).parent / "mnist" / "handout"
NAMES = ("mnist_summaries.py", "mnist_summaries.R")


def copy_demo(dir: PathLike) -> list[Path]:
    """Write `mnist_summaries.py` and `mnist_summaries.R` into `dir`, for you to change.

    Each is the whole demo in one file. A file that is there already stays as it is. The result
    lists the files that are new.
    """
    texts = {one_path(dir, "dir") / name: (ORIGINALS / name).read_text("utf-8") for name in NAMES}
    return [path for path, text in texts.items() if write_if_absent(path, text)]
