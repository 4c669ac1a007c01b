"""Say how old a log is, since a cell that fails leaves the earlier attempt to be checked."""

import time
from pathlib import Path

import psutil
from babel.dates import format_timedelta

_last_checked: dict[tuple[str, Path], dict[Path, tuple[float, int]]] = {}


def age_of(exercise: str, folder: Path) -> tuple[str, bool]:
    """A sentence or two, and whether the log is one that no cell has just written."""
    paths = [path for path in [folder, *folder.rglob("*")] if path.is_file()]
    files = {path: ((info := path.stat()).st_mtime, info.st_size) for path in paths}
    key = exercise, folder.resolve()
    before, _last_checked[key] = _last_checked.get(key), files
    if not files:
        return "", False
    written = max(files.values())[0]
    ago = format_timedelta(max(round(time.time() - written), 1), locale="en")
    clock = time.strftime("%H:%M:%S on %Y-%m-%d", time.localtime(written))
    said = f"The log was written {ago} ago, at {clock}."
    advice = "If the cell failed, this is the result of an earlier attempt."
    if before == files:
        return f"{said} It has not changed since the last check. {advice}", True
    if written < psutil.Process().create_time() - 1:
        return f"{said} It has not changed since this session started. {advice}", True
    return said, False
