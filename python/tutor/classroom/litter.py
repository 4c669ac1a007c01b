"""Files that an operating system or an editor left, and that are nobody's work."""

_NAMES = {
    *("__macosx", ".ds_store", ".appledouble", ".spotlight-v100", ".trashes", ".fseventsd"),
    *("icon\r", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information"),
    *(".ipynb_checkpoints", "__pycache__", ".git", ".venv", "site-packages", ".rproj.user"),
}


def is_litter(name: str) -> bool:
    is_lock = name.startswith(".") and name.endswith(".lock")  # such as those of attempt()
    return is_lock or name.lower() in _NAMES or name.startswith(("._", "~$", ".~lock."))
