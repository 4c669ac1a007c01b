#!/usr/bin/env python3
"""Sets up R, Python and Jupyter, then runs a task. It needs only Python 3.9 or newer.

usage: python3 run.py [--extras] TASK

  demo [FLAGS]      train in Python and in R, then compare the two logs
  lab [DIR]         open the lessons in JupyterLab
  test [PART...]    run the linters and the tests
  exec COMMAND...   run any command in the environment

  --extras          add the optional packages: Trax, and xprof for TensorBoard's Profile tab

The environment lives in your cache folder. Set TUTOR_HOME to put it elsewhere.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
WINDOWS = os.name == "nt"
# These run on the computer's own Python, so each must support 3.9, which macOS ships.
INSTALLERS = ["py-rattler==0.25.0", "uv==0.13.15", "pyyaml==6.0.3", "filelock==3.19.1"]
R_SOURCES = [ROOT / "DESCRIPTION", ROOT / "NAMESPACE", ROOT / "R", ROOT / "man"]


def digest(*paths: Path) -> str:
    """A short name that changes when any of these files, or any file in these folders, does."""
    files = [file for path in paths for file in [path, *sorted(path.glob("*"))] if file.is_file()]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:10]


CACHE = os.getenv("LOCALAPPDATA" if WINDOWS else "XDG_CACHE_HOME") or Path.home() / ".cache"
HOME = Path(os.getenv("TUTOR_HOME") or Path(CACHE, "tutor")).expanduser().absolute()
TOOLS = HOME / f"installers-{sys.implementation.cache_tag}"
ENV = HOME / digest(ROOT / "environment.yml", ROOT / "requirements.txt")
CONDA = ENV / "conda"
VENV = ENV / "venv"  # reticulate starts much sooner from a venv than from a conda prefix
BIN = VENV / ("Scripts" if WINDOWS else "bin")
PYTHON = BIN / ("python.exe" if WINDOWS else "python")
EXTRAS = ENV / f"extras-{digest(ROOT / 'requirements-extras.txt')}"
R_LIBRARY = ENV / f"r-library-{digest(*R_SOURCES)}"


def environment(extras: bool = False) -> dict[str, str]:
    conda_bins = [".", "Scripts", "Library/bin", "Library/mingw-w64/bin"] if WINDOWS else ["bin"]
    path = [BIN, *(CONDA / folder for folder in conda_bins), os.getenv("PATH", os.defpath)]
    imports = [ROOT / "python", EXTRAS] if extras else [ROOT / "python"]
    env = {k: v for k, v in os.environ.items() if k not in ("R_HOME", "PYTHONHOME")}
    return env | {
        "PATH": os.pathsep.join(map(str, path)),
        "PYTHONPATH": os.pathsep.join(map(str, imports)),
        "JUPYTER_PATH": str(CONDA / "share" / "jupyter"),
        "TUTOR_RUN_PY": sys.argv[0],  # so that hints can show a command that works as typed
        "VIRTUAL_ENV": str(VENV),
        "RETICULATE_PYTHON": str(PYTHON),
        "R_LIBS": str(R_LIBRARY),
        # Packages and settings made for another R on this computer must not leak in.
        "R_LIBS_USER": str(R_LIBRARY),
        "R_ENVIRON_USER": os.devnull,
        # With its tiny default heap, R spends a third of reticulate's start collecting garbage.
        "R_NSIZE": "3M",
        "R_VSIZE": "128M",
    }


def call(*command: object, env: dict[str, str] | None = None) -> None:
    subprocess.run([str(word) for word in command], stdout=sys.stderr, env=env, check=True)


def uv(*arguments: object) -> None:
    settings = {"UV_SYSTEM_CERTS": "1", "UV_COMPILE_BYTECODE": "1", "UV_NO_CONFIG": "1"}
    call(shutil.which("uv", path=str(TOOLS / "bin")), *arguments, env=settings | dict(os.environ))


def install_installers() -> None:
    print("tutor: fetching the installers", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        python = Path(sys.executable)
        if subprocess.run([python, "-m", "pip", "-V"], capture_output=True).returncode:
            call(python, "-m", "venv", scratch)
            python = Path(scratch, PYTHON.relative_to(VENV))
        target = Path(scratch, "target")
        call(python, "-m", "pip", "install", "--quiet", "--no-user", "-t", target, *INSTALLERS)
        if not TOOLS.exists():
            target.rename(TOOLS)


def install_conda() -> None:
    import asyncio

    import rattler
    import yaml

    async def solve_and_install() -> None:
        wanted = yaml.safe_load((ROOT / "environment.yml").read_text())
        specs = [spec for spec in wanted["dependencies"] if isinstance(spec, str)]
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(wanted["channels"], specs, virtual_packages=machine)
        await rattler.install(records, CONDA, execute_link_scripts=True)

    asyncio.run(solve_and_install())


def install_venv() -> None:
    uv("venv", "--quiet", "--python", CONDA / ("python.exe" if WINDOWS else "bin/python"), VENV)
    uv("pip", "install", "--python", PYTHON, "--no-deps", "-r", ROOT / "requirements.txt")
    # Without byte code, a Python that may not write it compiles the standard library at each start.
    for library in [*CONDA.glob("lib/python3.??"), *CONDA.glob("Lib")]:
        subprocess.run([PYTHON, "-m", "compileall", "-qq", "-j0", library])
    launcher = BIN / ("tutor.cmd" if WINDOWS else "tutor")
    launcher.write_text(
        f'@"{PYTHON}" -P -m tutor %*\n'
        if WINDOWS
        else f'#!/bin/sh\nexec "{PYTHON}" -P -m tutor "$@"\n'
    )
    launcher.chmod(0o755)


def install_extras() -> None:
    pins = ROOT / "requirements-extras.txt"
    uv("pip", "install", "--python", PYTHON, "--no-deps", "--target", EXTRAS, "-r", pins)


def install_r_package() -> None:
    """Installs the R code alone, so that it uses this checkout's Python code and data."""
    R_LIBRARY.mkdir()
    env = environment()
    with tempfile.TemporaryDirectory() as source:
        for path in R_SOURCES:
            (shutil.copytree if path.is_dir() else shutil.copy)(path, Path(source, path.name))
        r = shutil.which("R", path=env["PATH"]) or "R"
        command = [r, "CMD", "INSTALL", "--no-test-load", f"--library={R_LIBRARY}", source]
        result = subprocess.run(command, env=env, capture_output=True, text=True)
    if result.returncode:
        raise RuntimeError(result.stderr)


def build(folder: Path, what: str, install: Callable[[], None]) -> None:
    """Runs one part of the set-up unless it is done. A part that was cut off starts afresh."""
    done = folder / ".done"
    if done.exists():
        return
    ENV.mkdir(parents=True, exist_ok=True)
    if not TOOLS.exists():
        install_installers()
    sys.path.insert(0, str(TOOLS))
    from filelock import FileLock

    print(f"tutor: installing {what}", file=sys.stderr)
    with FileLock(f"{folder}.lock"):
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            install()
            done.touch()


def set_up(extras: bool) -> None:
    if " " in str(HOME):
        raise RuntimeError("R cannot live in a path with a space. Set TUTOR_HOME to one without.")
    build(CONDA, "R and Python (1 of 3)", install_conda)
    build(VENV, "TensorFlow, TensorBoard and Jupyter (2 of 3)", install_venv)
    build(R_LIBRARY, "the R package (3 of 3)", install_r_package)
    if extras:
        build(EXTRAS, "Trax and xprof", install_extras)


def main(arguments: list[str]) -> int:
    extras = arguments[:1] == ["--extras"]
    task, *rest = arguments[extras:] or [""]
    if task not in ("demo", "lab", "test", "exec") or (task == "exec" and not rest):
        asked = task in ("-h", "--help")
        print(__doc__, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    if sys.version_info < (3, 9):
        print("tutor: this Python is older than 3.9. Install a newer one.", file=sys.stderr)
        return 2
    try:
        set_up(extras)
    except Exception as error:
        print(f"tutor: the set-up in {HOME} failed: {error}", file=sys.stderr)
        print("Check the network and free disk space (6 GB), then run this again.", file=sys.stderr)
        return 2
    env = environment(extras)
    command = rest if task == "exec" else [str(PYTHON), str(ROOT / "tools" / f"{task}.py"), *rest]
    program = shutil.which(command[0], path=env["PATH"])
    if program is None:
        print(f"tutor: there is no command {command[0]!r}. Check its spelling.", file=sys.stderr)
        return 127
    if WINDOWS:
        signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
        return subprocess.call([program, *command[1:]], env=env)
    os.execve(program, [program, *command[1:]], env)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        print("\ntutor: stopped. Run the same command to go on.", file=sys.stderr)
        sys.exit(130)
