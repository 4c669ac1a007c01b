"""When a folder holds no logs, say where some are."""

import os
import time
from collections import deque
from pathlib import Path

from tutor.errors import TutorError
from tutor.logs import Log, load_log
from tutor.logs.sources import RUN_NAMES
from tutor.text import printable

SEARCH_SECONDS = 1
SEARCH_DEPTH = 4
_SKIPPED = {"node_modules", "site-packages", "__pycache__", "__MACOSX", "venv", "renv"}


def load_or_point_nearby(path: str | os.PathLike[str]) -> Log:
    """Like `load_log`, but with no event files and no projector, an error points at others."""
    if os.path.exists(os.path.expanduser(path)):
        log = load_log(path)
        if log.runs or log.projector_configs:
            return log
    raise no_logs_error(path)


def no_logs_error(path: str | os.PathLike[str]) -> TutorError:
    place, name = Path(path).expanduser().absolute(), printable(os.fspath(path))
    if os.path.exists(place):
        problem = f"There are no event files (names with 'tfevents') in '{name}'."
    else:
        problem = f"There is no folder or file '{name}'."
    if found := logs_nearby(place):
        return TutorError(problem + " Logs nearby:" + "".join(f"\n  {printable(f)}" for f in found))
    return TutorError(
        f"{problem} Name the folder that the program wrote its log to; paths start from "
        f"{printable(os.getcwd())}."
    )


def logs_nearby(place: Path) -> list[str]:
    """Up to five logs around `place`, or failing that, under the working folder."""
    parents = [p for p in Path(os.path.normpath(place)).parents if os.path.isdir(p)]
    for top in [*parents[:1], Path.cwd()]:
        if top != top.parent and (found := _search(top)):  # never a whole disk
            return [os.path.relpath(f) if f.is_relative_to(Path.cwd()) else str(f) for f in found]
    return []


def _search(top: Path) -> list[Path]:
    deadline = time.monotonic() + SEARCH_SECONDS
    found: dict[Path, None] = {}
    queue = deque([(top, 0)])
    while queue and len(found) < 5 and time.monotonic() < deadline:
        folder, depth = queue.popleft()
        _, folders, files = next(os.walk(folder), ("", [], []))
        if any("tfevents" in name and not name.startswith("._") for name in files):
            found[folder.parent if folder.name in RUN_NAMES else folder] = None
        elif depth < SEARCH_DEPTH:
            names = [n for n in sorted(folders) if n not in _SKIPPED and not n.startswith(".")]
            queue += [(folder / n, depth + 1) for n in names if not os.path.islink(folder / n)]
    return list(found)
