"""What kind of computer this is, and which of its folders can hold the set-up."""

from __future__ import annotations

import hashlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from bootstrap import SetupError

WINDOWS = sys.platform == "win32"
CONDA_PLATFORMS = {
    ("Linux", "x86_64"): "linux-64",
    ("Linux", "aarch64"): "linux-aarch64",
    ("Darwin", "arm64"): "osx-arm64",
    ("Windows", "AMD64"): "win-64",
}
NAMES = {
    ("Darwin", "x86_64"): "Macs with an Intel processor",
    ("Windows", "ARM64"): "Windows on Arm",
}


def conda_platform() -> str:
    """conda-forge's name for this kind of computer. Refuses one that has no TensorFlow."""
    system, processor = platform.system(), platform.machine()
    # A Python built for Intel runs on Arm too, and then reports the wrong processor.
    if system == "Darwin":
        ask = ["/usr/sbin/sysctl", "-n", "hw.optional.arm64"]
        if subprocess.run(ask, capture_output=True).stdout.strip() == b"1":
            processor = "arm64"
    elif system == "Windows" and os.getenv("PROCESSOR_IDENTIFIER", "").startswith("ARM"):
        processor = "ARM64"
    if (system, processor) not in CONDA_PLATFORMS:
        kind = NAMES.get((system, processor), f"{system} on {processor}")
        raise SetupError(
            f"TensorFlow has no build for {kind}, so nothing was downloaded.\n"
            "Use Google Colab or your class's JupyterHub. See docs/getting-started-python.md."
        )
    return CONDA_PLATFORMS[system, processor]


def is_plain(path: Path) -> bool:
    """R's own scripts fail in a path with a space, and on Windows with other letters too."""
    return re.fullmatch(r"[\w.@:/\\-]+", str(path), re.ASCII) is not None


def home() -> Path:
    """The folder for everything that the set-up installs."""
    if named := os.getenv("TUTOR_HOME"):
        folder = Path(named).expanduser().absolute()
        if " " in str(folder):
            raise SetupError(
                f"R cannot work in {folder}, because that path has a space.\n"
                "Set TUTOR_HOME to a path without one, or unset it to let tutor choose."
            )
        return folder
    # Not in AppData: what the Microsoft Store's Python writes there, other programs cannot see.
    usual = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "tutor").absolute()
    if is_plain(usual):
        return usual
    folder = _open_to_all() / f"tutor-{hashlib.sha256(os.fsencode(usual)).hexdigest()[:8]}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if sys.platform != "win32" and folder.lstat().st_uid != os.getuid():
        raise SetupError(f"{folder} belongs to another user. Set TUTOR_HOME to a folder of yours.")
    return folder


def _open_to_all() -> Path:
    """A folder with a plain path, in which every user may make a folder."""
    if WINDOWS:
        return Path(os.getenv("PROGRAMDATA", r"C:\ProgramData"))
    return Path("/Users/Shared" if sys.platform == "darwin" else "/var/tmp")
