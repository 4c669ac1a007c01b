"""`run.py clean`: removes environments, and nothing else that lies beside them."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from bootstrap.layout import Layout

OURS = re.compile(r"(installers|conda|venv|extras|r-library)-[0-9a-f]{10}|installers-cpython-\d+")


def clean(home: Path, everything: bool) -> None:
    """Without `everything`, keeps what this copy of the repository uses."""
    layouts = [] if everything else [Layout(home, base) for base in ("course", "gpu", "oldest")]
    in_use = {folder for layout in layouts for folder in layout.folders()}
    # An environment may also be one folder that has only a digest for its name.
    undivided = [lock.parent for lock in home.glob("[0-9a-f]" * 10 + "/conda.lock")]
    ours = [folder for folder in home.glob("*") if OURS.fullmatch(folder.name)]
    cut_off = home.glob(Layout(home).downloads.name)
    old = sorted({*ours, *undivided, *cut_off} - in_use)
    for folder in old:
        print(f"Removing {folder}", flush=True)
        for mark in folder.glob("*.done"):  # so that half a folder never counts as finished
            mark.unlink()
        shutil.rmtree(folder)
    print("Done." if old else f"There is nothing to remove in {home}.")
