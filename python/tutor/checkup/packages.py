"""Checks of a Python and its packages, for `doctor`.

Any package may be broken, so this file imports only the standard library, and tries packages
in other processes, where a crash or a hang does no harm.
"""

import json
import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from typing import Literal, NamedTuple

TIMEOUT = 180  # seconds; TensorFlow's first import on a slow laptop takes a minute
OLDEST = {"python": (3, 11), "tensorflow": (2, 20), "tensorboard": (2, 20)}
# Each dependency in pyproject.toml, and a module that shows whether it works.
PACKAGES = {
    "tensorflow": "tensorflow",
    "tensorboard": "tensorboard",
    "babel": "babel",
    "chardet": "chardet",
    "filelock": "filelock",
    "google-crc32c": "google_crc32c",
    "jinja2": "jinja2",
    "matplotlib": "matplotlib",
    "nbformat": "nbformat",
    "numpy": "numpy",
    "pandas": "pandas",
    "pillow": "PIL.Image",
    "protobuf": "google.protobuf.message",
    "psutil": "psutil",
    "pyyaml": "yaml",
    "tqdm": "tqdm",
}
_LIST_VERSIONS = """
import importlib.metadata, json, platform
found = {(d.metadata["Name"] or "").lower().replace("_", "-"): d.version
         for d in reversed(list(importlib.metadata.distributions()))}
print(json.dumps({**found, "python": platform.python_version()}))
"""
_USE_TENSORFLOW = """
import tensorflow as tf
assert int(tf.add(1, 2)) == 3
print(tf.__version__, "with", len(tf.config.list_physical_devices("GPU")) or "no", "GPU")
"""
_USE_TENSORBOARD = """
sys.modules["tensorflow"] = None  # so that a broken TensorFlow is blamed only once
from tensorboard import default, program, version
print(version.VERSION)
"""


class Check(NamedTuple):
    name: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str = ""


def attempt(*command: str) -> tuple[bool, str]:
    """Runs a command. Gives its output if it worked, and otherwise one line that says why not."""
    try:
        result = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT
        )
    except subprocess.TimeoutExpired:
        return False, f"no answer within {TIMEOUT} s"
    except OSError as error:
        return False, str(error)
    if result.returncode == 0:
        return True, result.stdout.decode(errors="replace").strip()
    if result.returncode in (-4, 0xC000001D):
        return False, "illegal instruction; it was built for another processor, or needs AVX"
    lines = result.stderr.decode(errors="replace").strip().splitlines()
    errors = [line for line in lines if "Error" in line.partition(":")[0]] or lines
    return False, errors[-1].strip() if errors else f"it crashed with status {result.returncode}"


def quoted(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _run_code(python: str, code: str) -> tuple[bool, str]:
    """Files in the working folder stay out of it, as with -P, which an old Python lacks."""
    start = "import sys; sys.path[:] = filter(None, sys.path)\n"
    worked, said = attempt(python, "-c", start + code)
    return worked, said.rpartition("\n")[2]


def package_checks(python: str) -> Iterator[Check]:
    worked, said = _run_code(python, _LIST_VERSIONS)
    versions = json.loads(said) if worked else {}
    if not worked or _too_old("python", versions["python"]):
        detail = f"{python}: {versions['python'] + ', but 3.11 is needed' if worked else said}"
        yield Check("Python", "problem", detail, "In a clone of tutor: python3 run.py demo")
        return
    yield Check("Python", "ok", f"{versions['python']}, at {python}")

    def install(*words: str) -> str:
        if "pip" in versions:
            return quoted(python, "-m", "pip", "install", *words)
        if shutil.which("uv"):
            return quoted("uv", "pip", "install", "--python", python, *words)
        pip = quoted(python, "-m", "pip", "install", *words)
        return f"{quoted(python, '-m', 'ensurepip')} && {pip}"

    def problem(name: str, package: str, why: str) -> Check:
        if package not in versions and "No module named" in why:
            return Check(name, "problem", "not installed", install(package))
        exact = f"{package}=={versions[package]}" if package in versions else package
        return Check(name, "problem", f"broken: {why}", install("--force-reinstall", exact))

    for name, code in (("TensorFlow", _USE_TENSORFLOW), ("TensorBoard", _USE_TENSORBOARD)):
        package = name.lower()
        worked, said = _run_code(python, code)
        if not worked:
            yield problem(name, package, said)
        elif _too_old(package, said):
            wanted = "{}>={}.{}".format(package, *OLDEST[package])
            yield Check(name, "problem", f"{said} is too old", install("--upgrade", wanted))
        else:
            yield Check(name, "ok", said)

    others = {package: module for package, module in PACKAGES.items() if package not in OLDEST}
    if _run_code(python, "import " + ", ".join(others.values()))[0]:
        listed = (f"{package} {versions.get(package, '')}".strip() for package in others)
        yield Check("Python packages", "ok", ", ".join(listed))
        return
    missing = []
    for package, module in others.items():
        worked, said = _run_code(python, f"import {module}")
        if not worked and package not in versions:
            missing.append(package)
        elif not worked:
            yield problem(package, package, said)
    if missing:
        detail = "not installed: " + ", ".join(missing)
        yield Check("Python packages", "problem", detail, install(*missing))


def _too_old(name: str, version: str) -> bool:
    numbers = version.split(".")[:2]
    return all(map(str.isdigit, numbers)) and tuple(map(int, numbers)) < OLDEST[name]
