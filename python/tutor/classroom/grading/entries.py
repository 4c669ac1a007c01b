"""One view of the files in a folder and the files in a zip, without litter."""

import io
import os
import stat
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from tutor.classroom.litter import is_litter
from tutor.logs import archives
from tutor.logs.archives import Entry


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    return (e for e in archives.zip_entries(archive) if not any(map(is_litter, e.parts)))


def disk_entries(path: Path, depth: int = 100) -> Iterator[Entry]:
    """`path` and what lies under it, named from `path`'s own name. No link is followed."""
    waiting: list[tuple[Path, tuple[str, ...]]] = [(path, (disk_name(path.name),))]
    while waiting:
        place, parts = waiting.pop()
        kind, size, names = "unreadable", 0, []
        try:
            status = place.lstat()
            if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == 0xA0000003:
                kind = "link"  # the second is a Windows junction
            elif stat.S_ISDIR(status.st_mode):
                kind, names = "folder", os.listdir(place) if len(parts) < depth else []
            elif stat.S_ISREG(status.st_mode):
                kind, size = "file", status.st_size
        except OSError:
            pass
        yield Entry(parts, kind, size, partial(io.FileIO, place))
        wanted = sorted((name for name in names if not is_litter(name)), reverse=True)
        waiting += [(place / name, (*parts, disk_name(name))) for name in wanted]


def disk_name(name: str) -> str:
    """Unzipping on Linux can leave a name in its Windows code page."""
    return archives.decoded_names([name.encode(errors="surrogateescape")])[0]
