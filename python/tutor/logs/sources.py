"""Find the files of a log, in a folder or a zip."""

import os
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import IO, NamedTuple

from tutor.errors import TutorError
from tutor.logs import limits
from tutor.logs.manifests import MANIFEST_NAME
from tutor.text import printable

PROJECTOR_CONFIG = "projector_config.pbtxt"
RUN_NAMES = {"train", "test", "eval", "validation"}  # such a folder is a part of a log


class Source(NamedTuple):
    """A file to read, wherever it lies."""

    path: str  # relative to the log, with forward slashes
    size: int
    open: Callable[[], IO[bytes]]


def is_wanted(path: str) -> bool:
    """Event files, manifests and projector configs, but not macOS's shadows of them."""
    *folders, name = path.split("/")
    if name.startswith("._") or "__MACOSX" in folders:
        return False
    return "tfevents" in name or name in (MANIFEST_NAME, PROJECTOR_CONFIG)


def composed(path: str) -> str:
    """macOS stores a Korean or accented letter in pieces; other systems store it whole."""
    return unicodedata.normalize("NFC", path)


def file_source(path: str, name: str) -> Source:
    return Source(name, os.path.getsize(path), partial(_open, path))


def _open(path: str) -> IO[bytes]:
    return open(path, "rb", buffering=1 << 18)


def folder_sources(root: str, *, everything: bool = False) -> list[Source]:
    """Follows links, but enters no folder twice and none above `root`, so loops end."""
    sources = []
    real_root = os.path.join(os.path.realpath(root), "")
    seen = set()
    entries = 0
    folders = [(root, "")]
    links: list[tuple[str, str]] = []  # entered last, so that a run keeps its real name
    while folders or links:
        folder, prefix = folders.pop() if folders else links.pop()
        real = os.path.join(os.path.realpath(folder), "")
        if real in seen or (prefix and real_root.startswith(real)):
            continue
        seen.add(real)
        with os.scandir(folder) as scan:
            listing = sorted(scan, key=lambda entry: entry.name, reverse=True)
        entries += len(listing)
        check_count(root, entries, limits.FOLDER_ENTRIES, "files and folders")
        for entry in listing:
            path = prefix + entry.name
            if entry.is_symlink() and not os.path.exists(entry.path):
                continue
            if entry.is_dir():
                (links if entry.is_symlink() else folders).append((entry.path, path + "/"))
            elif (everything or is_wanted(path)) and entry.is_file():  # a pipe would never end
                sources.append(file_source(entry.path, path))
    return sources


def check_count(label: str, number: int, limit: int, what: str) -> None:
    if number > limit:
        raise TutorError(
            f"{printable(label)} holds more than {limit:,} {what}, which is the limit. "
            "Name a folder further down, with fewer runs in it."
        )
