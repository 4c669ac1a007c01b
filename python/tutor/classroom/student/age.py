"""Say how old a log is, since a cell that fails leaves the earlier attempt to be checked."""

import time
from pathlib import Path

import psutil
from babel.dates import format_timedelta

from tutor.locales import current_locale, say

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
    ago = format_timedelta(max(round(time.time() - written), 1), locale=current_locale() or "en")
    day, clock = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(written)).split()
    said = say(
        "The log was written {time} ago, at {clock} on {day}.", time=ago, clock=clock, day=day
    )
    if before == files:
        since = say("It has not changed since the last check.")
    elif written < psutil.Process().create_time() - 1:
        since = say("It has not changed since this session started.")
    else:
        return said, False
    advice = say("If the cell failed, this is the result of an earlier attempt.")
    return f"{said} {since} {advice}", True
