"""Files that a system, an editor or tutor left, and that are not the work to be marked."""

import re

_NAMES = {
    *("__macosx", ".ds_store", ".appledouble", ".spotlight-v100", ".trashes", ".fseventsd"),
    *("icon\r", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),
    *(".ipynb_checkpoints", "__pycache__", ".git", ".venv", "site-packages", ".rproj.user"),
}
# The locks and records of attempt() and of the demo, and the runs that the demo has replaced.
_OURS = re.compile(r"\..*\.(lock|attempt)|replaced-\d+\.tutor-[0-9a-f]{8}\.zip")


def is_litter(name: str) -> bool:
    is_ours = bool(_OURS.fullmatch(name))
    return is_ours or name.lower() in _NAMES or name.startswith(("._", "~$", ".~lock."))
