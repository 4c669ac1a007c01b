"""Where each part of an environment lies, and the variables that make a command use it."""

from __future__ import annotations

import hashlib
import os
import re
import tempfile
from pathlib import Path

from bootstrap.computer import WINDOWS

ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "pins"
R_SOURCES = [ROOT / "DESCRIPTION", ROOT / "NAMESPACE", ROOT / "R", ROOT / "man"]


def digest(*paths: Path) -> str:
    """A short name that changes when any of these files, or any file in these folders, does."""
    files = [file for path in paths for file in [path, *sorted(path.glob("*"))] if file.is_file()]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]


class Layout:
    """One environment. Its `base` is course, gpu or oldest. Each folder is named for its pins."""

    def __init__(self, home: Path, base: str = "course") -> None:
        self.home = home
        self.base = base
        self.conda_pins = PINS / ("oldest.json" if base == "oldest" else "course.json")
        self.pip_pins = PINS / f"{base}.txt"
        self.installers = home / f"installers-{digest(PINS / 'installers.txt')}"
        self.conda = home / f"conda-{digest(self.conda_pins)}"
        # reticulate starts much sooner from a venv than from a conda prefix.
        self.venv = home / f"venv-{digest(self.conda_pins, self.pip_pins)}"
        # A folder of their own, because JAX on the path slows each start of TensorFlow.
        self.extras = home / f"extras-{digest(self.conda_pins, PINS / 'extras.txt')}"
        self.r_library = home / f"r-library-{digest(self.conda_pins, *R_SOURCES)}"
        self.bin = self.venv / ("Scripts" if WINDOWS else "bin")
        self.python = self.bin / ("python.exe" if WINDOWS else "python")
        self.downloads = home / "tutor-downloads"
        self.log = home / "set-up.log"

    def folders(self) -> list[Path]:
        return [self.installers, self.conda, self.venv, self.extras, self.r_library]

    def variables(self, extras: bool = False) -> dict[str, str]:
        bins = [".", "Scripts", "Library/bin", "Library/mingw-w64/bin"] if WINDOWS else ["bin"]
        path = [self.bin, *(self.conda / folder for folder in bins), os.getenv("PATH", os.defpath)]
        imports = [ROOT / "python", self.extras] if extras else [ROOT / "python"]
        jupyter_settings = [os.getenv("JUPYTER_CONFIG_PATH"), str(ROOT / "tools" / "jupyter")]
        env = {k: v for k, v in os.environ.items() if k not in ("R_HOME", "PYTHONHOME")}
        if " " in tempfile.gettempdir():  # R refuses to start
            env["TMPDIR"] = str(self.home)
        return {
            **env,
            **self._quarto_variables(),
            "PATH": os.pathsep.join(map(str, path)),
            "PYTHONPATH": os.pathsep.join(map(str, imports)),
            "JUPYTER_PATH": str(self.conda / "share" / "jupyter"),
            "JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, jupyter_settings)),
            "KERAS_BACKEND": "tensorflow",  # the only one here, whatever a keras.json names
            "VIRTUAL_ENV": str(self.venv),
            "RETICULATE_PYTHON": str(self.python),
            # reticulate would warn that tensorflow is missing where it is called tensorflow-cpu.
            "RETICULATE_CHECK_REQUIRED_PACKAGES": "false",
            "R_LIBS": str(self.r_library),
            # Packages and settings made for another R on this computer must not leak in.
            "R_LIBS_USER": str(self.r_library),
            "R_ENVIRON_USER": os.devnull,
            "R_PROFILE_USER": os.devnull,
            # With its tiny default heap, R spends a third of reticulate's start collecting garbage.
            "R_NSIZE": "3M",
            "R_VSIZE": "128M",
        }

    def _quarto_variables(self) -> dict[str, str]:
        """conda-forge's Quarto finds its parts through variables that conda's activation sets."""
        scripts = self.conda.glob(f"etc/conda/activate.d/*.{'bat' if WINDOWS else 'sh'}")
        text = "\n".join(script.read_text("utf-8") for script in scripts)
        return dict(re.findall(r'(?i:export|set) "?((?:QUARTO|DENO)_\w+)=([^"\n]+)', text))
