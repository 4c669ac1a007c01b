"""`doctor`: Python's half of the set-up checks. R/doctor.R has R's, and each runs the other's.

Any package may be broken, so this file imports only the standard library, and tries packages
in other processes, where a crash or a hang does no harm.
"""

import gzip
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import distributions
from typing import Literal, NamedTuple

from tutor import __version__, bundled
from tutor.commands import quoted
from tutor.text import count, printable

TIMEOUT = 180  # seconds; TensorFlow's first import on a slow laptop takes a minute
_RUN_PY = "In a clone of tutor, this sets up everything: python3 run.py exec tutor doctor"
_R_INSTALL = f"In a clone of tutor: R CMD build . && R CMD INSTALL tutor_{__version__}.tar.gz"
_USES = {
    "TensorFlow": "import tensorflow as tf; assert int(tf.add(1, 2)) == 3; "
    "print(tf.__version__, 'with', len(tf.config.list_physical_devices('GPU')) or 'no', 'GPU')",
    # Without TensorFlow, so that a broken one is blamed only once.
    "TensorBoard": "import sys; sys.modules['tensorflow'] = None; "
    "from tensorboard import default, program, version; print(version.VERSION)",
}


class SetupCheck(NamedTuple):
    name: str
    status: Literal["ok", "note", "problem"]
    detail: str
    fix: str = ""


@dataclass(repr=False)
class Checkup:
    """Each of the `checks` has a name, a status (ok, note or problem), a detail and a fix."""

    checks: list[SetupCheck]

    @property
    def healthy(self) -> bool:
        return all(check.status != "problem" for check in self.checks)

    def __repr__(self) -> str:
        wrapper = textwrap.TextWrapper(100, "", " " * 10, break_long_words=False)
        wrapper.break_on_hyphens = False
        lines = []
        for name, status, detail, fix in self.checks:
            lines += wrapper.wrap(printable(f"{status:8}{name}: {detail}"))
            lines += [f"{'':10}Fix: {printable(fix)}"] * bool(fix)  # on one line, to be copied
        problems = sum(check.status == "problem" for check in self.checks)
        verdict = f"Found {count(problems, 'problem')}." if problems else "All is well."
        return "\n".join([*lines, "", verdict])


def doctor() -> Checkup:
    """Check Python, TensorFlow, R, Jupyter and the data. The result prints each problem's fix."""
    with ThreadPoolExecutor() as pool:
        from_r = pool.submit(_r_checks)
        return Checkup([*_python_checks(), *from_r.result()])


def print_for_r(only_packages: bool) -> None:
    checks = _packages() if only_packages else _python_checks()
    print(json.dumps([check._asdict() for check in checks]))


def _python_checks() -> Iterator[SetupCheck]:
    yield SetupCheck("tutor", "ok", f"{__version__}, at {bundled.DEPENDENCIES.parents[1]}")
    yield from _packages()
    for name in ("tensorflow", "tensorboard", "keras", "numpy", "tutor"):
        if os.path.isfile(f"{name}.py"):
            detail = f"{name}.py in {os.getcwd()} hides the package of that name"
            move = "ren" if os.name == "nt" else "mv"
            yield SetupCheck("Working folder", "problem", detail, f"{move} {name}.py my_{name}.py")
    yield _data()
    yield from _jupyter()


def _packages() -> Iterator[SetupCheck]:
    yield SetupCheck("Python", "ok", f"{sys.version.split()[0]}, at {sys.executable}")
    found = reversed(list(distributions()))
    versions = {(each.name or "").lower().replace("_", "-"): each.version for each in found}
    listed = bundled.DEPENDENCIES.read_text("utf-8")
    wanted = re.findall(r"^([\w-]+)(>=|<)([\d.]+)(?: +# import (\S+))?", listed, re.MULTILINE)
    # Keras would load TensorFlow, which has a check of its own.
    light = [row for row in wanted if row[0] not in ("tensorflow", "tensorboard", "keras")]
    modules = {name: module or name.replace("-", "_") for name, _, _, module in light}
    all_load = _python(f"import {', '.join(modules.values())}")[0]
    fine, missing = [], []
    for package, sign, limit, _ in wanted:
        name = next((name for name in _USES if name.lower() == package), package)
        need = f"{package}{sign}{limit}"
        build = next((b for b in (f"{package}-cpu", package) if b in versions), None)
        if not build and name in _USES:
            yield SetupCheck(name, "problem", "not installed", _install(need))
        elif not build:
            missing.append(need)
        elif (_numbers(versions[build]) >= _numbers(limit)) != (sign == ">="):
            detail = f"{versions[build]} is installed, but tutor asks for {need}"
            # Only TensorBoard 2.20 needs the upper limit, and its own check says if it fails.
            status: Literal["note", "problem"] = "problem" if sign == ">=" else "note"
            yield SetupCheck(name, status, detail, _install(f"{build}{sign}{limit}"))
        elif name in _USES or (package in modules and not all_load):
            worked, said = _python(_USES.get(name) or f"import {modules[package]}")
            if not worked:
                again = ["--force-reinstall", f"{build}=={versions[build]}"]
                fix = _install(*(["setuptools<82"] if "pkg_resources" in said else again))
                yield SetupCheck(name, "problem", f"broken: {said}", fix)
            elif name in _USES:
                yield SetupCheck(name, "ok", said)
        else:
            fine.append(f"{package} {versions[build]}")
    if missing:
        detail = f"not installed: {', '.join(missing)}"
        yield SetupCheck("Python packages", "problem", detail, _install(*missing))
    elif all_load:
        yield SetupCheck("Python packages", "ok", ", ".join(fine))


def _data() -> SetupCheck:
    path = bundled.DATA / "SHA256SUMS"
    try:
        words = path.read_text(encoding="ascii").split()
        if len(words) != 8:
            raise ValueError("it does not list four files")
        for checksum, name in zip(words[::2], words[1::2], strict=True):
            path = bundled.DATA / f"{name}.gz"
            if hashlib.sha256(gzip.decompress(path.read_bytes())).hexdigest() != checksum:
                raise ValueError("its checksum is wrong")
    except (OSError, EOFError, ValueError, zlib.error) as error:
        fix = f"In a clone of tutor: {_install('--force-reinstall', '--no-deps', '.')}"
        if (bundled.ROOT / ".git").exists():
            fix = quoted("git", "-C", str(bundled.ROOT), "restore", "inst/extdata")
        elif bundled.IN_R_PACKAGE:
            fix = _R_INSTALL
        why = getattr(error, "strerror", None) or error
        return SetupCheck("MNIST data", "problem", f"{path}: {why}", fix)
    return SetupCheck("MNIST data", "ok", f"four files with the right checksums, in {bundled.DATA}")


def _jupyter() -> Iterator[SetupCheck]:
    folders = os.pathsep.join([os.path.dirname(sys.executable), os.getenv("PATH", os.defpath)])
    # Our dependencies bring a bare `jupyter` command, which is no sign of a notebook server.
    servers = [shutil.which(f"jupyter-{name}", path=folders) for name in ("lab", "notebook")]
    jupyter = shutil.which("jupyter", path=folders)
    if not jupyter or not any(servers):
        detail = "not found; only the .ipynb lessons need it"
        yield SetupCheck("Jupyter", "note", detail, _install("jupyterlab"))
        return
    worked, said = _attempt(jupyter, "kernelspec", "list", "--json")
    if not worked:
        fix = _install("--force-reinstall", "jupyterlab")
        yield SetupCheck("Jupyter", "problem", f"{jupyter} is broken: {said}", fix)
        return
    yield SetupCheck("Jupyter", "ok", jupyter)
    kernels = {name: kernel["spec"] for name, kernel in json.loads(said)["kernelspecs"].items()}
    register = quoted(sys.executable, "-m", "ipykernel", "install", "--user")
    for name, kernel, fix in [
        ("Python kernel", "python3", register),
        ("R kernel", "ir", 'In R: install.packages("IRkernel"); IRkernel::installspec()'),
    ]:
        program = (kernels.get(kernel, {}).get("argv") or [""])[0]
        if not program:
            yield SetupCheck(name, "problem", f"Jupyter has no kernel '{kernel}'", fix)
        elif not (found := shutil.which(program, path=folders)):
            yield SetupCheck(name, "problem", f"'{kernel}' starts {program}, which is missing", fix)
        else:
            yield SetupCheck(name, "ok", f"'{kernel}' starts {found}")


def _r_checks() -> list[SetupCheck]:
    rscript = shutil.which("Rscript")
    if not rscript:
        detail = "there is no Rscript on the PATH; only the R demo and lessons need it"
        return [SetupCheck("R", "problem", detail, _RUN_PY)]
    works, said = _attempt(rscript, "-e", "cat(format(getRversion()))")
    if not works:
        return [SetupCheck("R", "problem", f"{rscript} is broken: {said}", _RUN_PY)]
    loads, answer = _attempt(rscript, "-e", "tutor:::print_for_python()", sys.executable)
    if loads:
        return [SetupCheck(**row) for row in json.loads(answer.splitlines()[-1])]
    fix = f'In R: install.packages(c("reticulate", "tensorflow")). {_R_INSTALL}'
    return [SetupCheck("R", "ok", said), SetupCheck("R package tutor", "problem", answer, fix)]


def _attempt(*command: str) -> tuple[bool, str]:
    """Runs a command. Gives its output if it worked, and otherwise one line that says why not."""
    try:
        result = subprocess.run(command, input=b"", capture_output=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        return False, f"no answer within {TIMEOUT} s"
    except OSError as error:
        return False, str(error)
    if result.returncode == 0:
        return True, result.stdout.decode(errors="replace").strip()
    if result.returncode in (-4, 0xC000001D):
        return False, "illegal instruction; it was built for another processor, or needs AVX"
    # R breaks a long error after its colon.
    lines = result.stderr.decode(errors="replace").replace(": \n ", ":").strip().splitlines()
    errors = [line for line in lines if "Error" in line.partition(":")[0]] or lines
    return False, errors[-1].strip() if errors else f"it crashed with status {result.returncode}"


def _python(code: str) -> tuple[bool, str]:
    worked, said = _attempt(sys.executable, "-P", "-c", code)
    return worked, said.rpartition("\n")[2]


def _install(*words: str) -> str:
    pip = quoted(sys.executable, "-m", "pip", "install", *words)
    if any(distributions(name="pip")):
        return pip
    if shutil.which("uv"):
        return quoted("uv", "pip", "install", "--python", sys.executable, *words)
    return f"{quoted(sys.executable, '-m', 'ensurepip')} && {pip}"


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
