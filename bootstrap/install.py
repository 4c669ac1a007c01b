"""Installs the parts of an environment that are missing. The details go to a log file."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bootstrap import SetupError
from bootstrap.computer import WINDOWS, conda_platform
from bootstrap.layout import PINS, R_SOURCES, ROOT, Layout, digest
from bootstrap.progress import filling


class Part(NamedTuple):
    what: str
    folder: Path
    install: Callable[[Layout], None]
    megabytes: int  # roughly what it writes, for the progress bar
    group: str = ""  # a group of packages joins a folder that another part made

    def mark(self) -> tuple[Path, str]:
        """The file that says this part is finished, and its text."""
        pins = digest(PINS / f"{self.group}.json", PINS / f"{self.group}.txt") if self.group else ""
        return self.folder / f"{self.group}.done", pins

    def is_done(self) -> bool:
        file, text = self.mark()
        return file.exists() and file.read_text() == text


def set_up(env: Layout, groups: list[str], extras: bool) -> None:
    large = 7000 if env.base == "gpu" else 2200
    parts = [
        Part("R and Python", env.conda, install_conda, 650),
        Part("TensorFlow, TensorBoard and Jupyter", env.venv, install_venv, large),
        Part("the R package", env.r_library, install_r_package, 1),
    ]
    for group in groups:
        install = partial(install_group, group=group)
        parts.append(Part(f"the packages for '{group}'", env.venv, install, 700, group))
    if extras:
        what = "xprof (Trax has no build for Windows)" if WINDOWS else "Trax and xprof"
        parts.append(Part(what, env.extras, install_extras, 1200))
    if missing := [part for part in parts if not part.is_done()]:
        install_parts(env, missing)


def install_parts(env: Layout, parts: list[Part]) -> None:
    """A part that was cut off starts afresh, but with the downloads that it had finished."""
    conda_platform()  # refuses before any download
    env.home.mkdir(parents=True, exist_ok=True)
    if not env.installers.exists():
        say(f"setting up in {env.home}. The details go to {env.log.name} there.")
        install_installers(env)
    sys.path.insert(0, str(env.installers))
    from filelock import FileLock

    for number, part in enumerate(parts, 1):
        say(f"installing {part.what} ({number} of {len(parts)})")
        # The R package is rebuilt often and downloads nothing, so it need not wait for the rest.
        fetches = part.folder != env.r_library
        with FileLock(env.home / ("set-up.lock" if fetches else "r-package.lock")):
            if part.is_done():  # by another process, while this one waited
                continue
            if not part.group:
                shutil.rmtree(part.folder, ignore_errors=True)
            with filling(env.home, part.megabytes):
                part.install(env)
            file, text = part.mark()
            file.write_text(text)
            if fetches:
                shutil.rmtree(env.downloads, ignore_errors=True)


def say(text: str) -> None:
    print(f"tutor: {text}", file=sys.stderr)


def call(env: Layout, *command: object, variables: dict[str, str] | None = None) -> None:
    words = [str(word) for word in command]
    with env.log.open("a+b") as log:
        log.write(os.fsencode(f"\n$ {' '.join(words)}\n"))
        log.flush()
        start = log.tell()
        if subprocess.call(words, stdout=log, stderr=log, env=variables) == 0:
            return
        log.seek(start)
        last = log.read().decode(errors="replace").strip().splitlines()[-5:]
    free = shutil.disk_usage(env.home).free / 1e9
    raise SetupError(
        "\n  ".join(["the set-up failed. Its last lines were:", *last])
        + f"\nAll the details are in {env.log}."
        + f"\nIf a download failed, check the network. The disk has {free:.1f} GB free."
        + "\nRun the same command again to go on."
    )


def uv(env: Layout, *arguments: object) -> None:
    settings = {"UV_SYSTEM_CERTS": "1", "UV_COMPILE_BYTECODE": "1", "UV_NO_CONFIG": "1"}
    settings["UV_CACHE_DIR"] = str(env.downloads / "uv")
    settings["UV_HTTP_TIMEOUT"] = "300"  # a whole class may share one slow network
    program = shutil.which("uv", path=str(env.installers / "bin"))
    call(env, program, *arguments, variables=settings | dict(os.environ))


def pip_install(env: Layout, pins: Path, *options: object) -> None:
    uv(env, "pip", "install", "--python", env.python, "--no-deps", *options, "-r", pins)


def install_installers(env: Layout) -> None:
    with tempfile.TemporaryDirectory(dir=env.home) as scratch:
        python = Path(sys.executable)
        if subprocess.run([python, "-m", "pip", "-V"], capture_output=True).returncode:
            call(env, python, "-m", "venv", scratch)
            python = Path(scratch, env.python.relative_to(env.venv))
        target = Path(scratch, "target")
        options = ["--no-user", "--no-cache-dir", "--target", target]
        call(env, python, "-m", "pip", "install", *options, "-r", PINS / "installers.txt")
        if not env.installers.exists():
            target.rename(env.installers)


def install_conda(env: Layout, *more: Path) -> None:
    arguments = [env.conda, env.downloads / "conda", conda_platform(), env.conda_pins, *more]
    variables = os.environ | {"PYTHONPATH": str(env.installers)}
    call(env, sys.executable, ROOT / "bootstrap" / "conda.py", *arguments, variables=variables)


def install_venv(env: Layout) -> None:
    uv(env, "venv", "--python", env.conda / ("python.exe" if WINDOWS else "bin/python"), env.venv)
    pip_install(env, env.pip_pins)
    # These C++ headers take 0.3 GB, and only serve to compile new TensorFlow operations.
    for pattern in ("lib/*/site-packages", "Lib/site-packages"):
        for headers in env.venv.glob(f"{pattern}/tensorflow/include"):
            shutil.rmtree(headers, ignore_errors=True)
    # Without byte code, a Python that may not write it compiles the standard library at each start.
    for library in env.conda.glob("Lib" if WINDOWS else "lib/python3.??"):
        subprocess.run([env.python, "-m", "compileall", "-qq", "-j0", library], capture_output=True)
    launcher = env.bin / ("tutor.cmd" if WINDOWS else "tutor")
    launcher.write_text(WINDOWS_LAUNCHER if WINDOWS else POSIX_LAUNCHER.format(env.python))
    launcher.chmod(0o755)


# cmd reads this in an old code page, so it holds no path: %~dp0 is the file's own folder.
WINDOWS_LAUNCHER = '@"%~dp0python.exe" -P -m tutor %*\n'
POSIX_LAUNCHER = '#!/bin/sh\nexec "{}" -P -m tutor "$@"\n'


def install_group(env: Layout, group: str) -> None:
    # rattler removes what it is not asked for, so the earlier groups are named again.
    (env.conda / f"{group}.group").touch()
    wanted = [pins for pins in PINS.glob("*.json") if (env.conda / f"{pins.stem}.group").exists()]
    install_conda(env, *wanted)
    if (PINS / f"{group}.txt").exists():
        pip_install(env, PINS / f"{group}.txt")


def install_extras(env: Layout) -> None:
    pip_install(env, PINS / "extras.txt", "--target", env.extras)


def install_r_package(env: Layout) -> None:
    """Installs the R code alone, so that it uses this checkout's Python code and data."""
    env.r_library.mkdir()
    variables = env.variables()
    with tempfile.TemporaryDirectory(dir=env.home) as source:
        for path in R_SOURCES:
            (shutil.copytree if path.is_dir() else shutil.copy)(path, Path(source, path.name))
        r = shutil.which("R", path=variables["PATH"])
        options = ["--no-test-load", f"--library={env.r_library}"]
        call(env, r, "CMD", "INSTALL", *options, source, variables=variables)
