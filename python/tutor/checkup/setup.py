"""All of `doctor`'s checks. Like packages.py, it imports only the standard library.

R's own checks are in R/setup_checks.R, so that each language can report on the other when that
one is broken. Checks pass between them as lines of tab-separated fields.
"""

import gzip
import hashlib
import json
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tutor import __version__, bundled
from tutor.checkup.packages import Check, attempt, package_checks, quoted

_RUN_PY = "In a clone of tutor, this sets up everything: python3 run.py exec tutor doctor"
_R_INSTALL = f"In a clone of tutor: R CMD build . && R CMD INSTALL tutor_{__version__}.tar.gz"
_ASK_R = r"""
say <- function(...) writeLines(enc2utf8(paste("check", ..., sep = "\t")), useBytes = TRUE)
for (package in c("reticulate", "tensorflow", "tutor")) {
  tryCatch(loadNamespace(package), error = function(error) {
    say("R", "ok", paste0(getRversion(), ", at ", R.home()), "")
    say(paste("R package", package), "problem", gsub("\\s+", " ", conditionMessage(error)), "")
    quit()
  })
}
python <- tutor:::python_for_r(build = FALSE)
do.call(say, tutor:::r_checks(python))
writeLines(enc2utf8(paste0("python\t", python$path)), useBytes = TRUE)
"""


def all_checks() -> list[Check]:
    with ThreadPoolExecutor() as pool:
        from_r = pool.submit(_r_checks)
        return [*_python_checks(), *from_r.result()]


def print_for_r() -> None:
    """What R's doctor() runs, in the Python that R chose."""
    for check in _python_checks():
        fields = (" ".join(field.splitlines()).replace("\t", " ") for field in check)
        sys.stdout.buffer.write("\t".join(["check", *fields]).encode(errors="replace") + b"\n")


def _python_checks() -> Iterator[Check]:
    yield Check("tutor", "ok", f"{__version__}, at {Path(__file__).parent.parent}")
    yield from package_checks(sys.executable)
    for name in ("tensorflow", "tensorboard", "keras", "numpy", "tutor"):
        if os.path.isfile(f"{name}.py"):
            detail = f"{name}.py in {os.getcwd()} hides the package of that name"
            move = "ren" if os.name == "nt" else "mv"
            yield Check("Working folder", "problem", detail, f"{move} {name}.py my_{name}.py")
    yield _data()
    yield from _jupyter()


def _data() -> Check:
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
        if (bundled.DATA.parent / ".git").exists():
            fix = quoted("git", "-C", str(bundled.DATA.parent), "restore", "data")
        elif bundled.DATA.name == "extdata":
            fix = _R_INSTALL
        else:
            pip = [sys.executable, "-m", "pip", "install", "--force-reinstall", "--no-deps", "."]
            fix = f"In a clone of tutor: {quoted(*pip)}"
        why = getattr(error, "strerror", None) or error
        return Check("MNIST data", "problem", f"{path}: {why}", fix)
    return Check("MNIST data", "ok", f"four files with the right checksums, in {bundled.DATA}")


def _jupyter() -> Iterator[Check]:
    folders = os.pathsep.join([os.path.dirname(sys.executable), os.getenv("PATH", os.defpath)])
    jupyter = shutil.which("jupyter", path=folders)
    pip = [sys.executable, "-m", "pip", "install"]
    # nbformat brings a bare `jupyter` command, which has no kernels and is no sign of Jupyter.
    if not jupyter or not shutil.which("jupyter-kernelspec", path=folders):
        detail = "not found; only the .ipynb lessons need it"
        yield Check("Jupyter", "note", detail, quoted(*pip, "jupyterlab"))
        return
    worked, said = attempt(jupyter, "kernelspec", "list", "--json")
    try:
        kernels = {name: k["spec"] for name, k in json.loads(said)["kernelspecs"].items()}
    except (ValueError, KeyError):
        detail = f"{jupyter} is broken: {said}"
        yield Check("Jupyter", "problem", detail, quoted(*pip, "--force-reinstall", "jupyterlab"))
        return
    worked, said = attempt(jupyter, "lab", "--version")
    yield Check("Jupyter", "ok", f"JupyterLab {said}, at {jupyter}" if worked else jupyter)
    register = quoted(sys.executable, "-m", "ipykernel", "install", "--user")
    wanted = [
        ("Python kernel", "python3", f"{quoted(*pip, 'ipykernel')} && {register}"),
        ("R kernel", "ir", 'In R: install.packages("IRkernel"); IRkernel::installspec()'),
    ]
    for name, kernel, fix in wanted:
        program = (kernels.get(kernel, {}).get("argv") or [""])[0]
        if not program:
            yield Check(name, "problem", f"Jupyter has no kernel '{kernel}'", fix)
        elif not (found := shutil.which(program, path=folders)):
            yield Check(name, "problem", f"'{kernel}' starts {program}, which is missing", fix)
        else:
            yield Check(name, "ok", f"'{kernel}' starts {found}")


def _r_checks() -> list[Check]:
    rscript = shutil.which("Rscript")
    if not rscript:
        detail = "there is no Rscript on the PATH; only the R demo and lessons need it"
        return [Check("R", "problem", detail, _RUN_PY)]
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "doctor.R")
        script.write_text(_ASK_R, encoding="ascii")
        _, said = attempt(rscript, str(script))
    rows = [(line + "\t").split("\t") for line in said.splitlines()]
    checks = [_with_fix(Check._make(row[1:5])) for row in rows if row[0] == "check"]
    if not checks:
        return [Check("R", "problem", f"{rscript} is broken: {said}", _RUN_PY)]
    python = next((row[1] for row in rows if row[0] == "python"), "")
    # A virtual environment's Python is a link, so the folders tell two of them apart.
    if python and Path(python).parent.resolve() != Path(sys.executable).parent.resolve():
        checks += [check._replace(name=f"R's {check.name}") for check in package_checks(python)]
    return checks


def _with_fix(check: Check) -> Check:
    if check.status != "problem" or check.fix:
        return check
    package = check.name.removeprefix("R package ")
    from_registry = 'In R: install.packages(c("reticulate", "tensorflow"))'
    return check._replace(fix=_R_INSTALL if package == "tutor" else from_registry)
