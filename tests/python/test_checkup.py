import gzip
import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest

from demos import ROOT, posix_only
from tutor import bundled, checkup, doctor


def by_name(checks):
    return {check.name: check for check in checks}


def script(path, code):
    path.write_text(f"#!/bin/sh\n{code}\n")
    path.chmod(0o755)


@pytest.fixture
def bare_python(tmp_path):
    venv.create(tmp_path / "bare env", symlinks=os.name != "nt")
    return shutil.which("python", path=tmp_path / "bare env" / Path(sys.executable).parent.name)


@pytest.mark.slow
def test_a_working_set_up():
    result = doctor()
    assert result.healthy, result
    checks = by_name(result.checks)
    assert "RETICULATE_PYTHON" in checks["Python for R"].detail
    assert {"TensorFlow", "TensorFlow from R", "R kernel", "MNIST data"} <= set(checks)
    assert str(result).endswith("All is well.")


@pytest.mark.slow
def test_the_command_with_no_packages_no_r_and_no_jupyter(bare_python, tmp_path):
    (tmp_path / "tensorflow.py").write_text("raise SystemExit('a student file')")
    env = {**os.environ, "PATH": str(tmp_path), "PYTHONPATH": str(ROOT / "python")}
    command = [bare_python, "-m", "tutor", "doctor"]
    result = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    python = checkup.quoted(bare_python)
    assert (
        "problem TensorFlow: not installed\n"
        f"          Fix: {python} -m ensurepip && {python} -m pip install 'tensorflow>=2.20'\n"
    ) in result.stdout
    for line in ("problem R: there is no Rscript", "note    Jupyter:", "my_tensorflow.py"):
        assert line in result.stdout
    assert result.stdout.endswith("Found 5 problems.\n")
    assert not re.search(r"install.* (tensorboard-)?tutor\b", result.stdout)


LOST = "raise ModuleNotFoundError(\"No module named 'pkg_resources'\")"


@pytest.mark.parametrize(
    "build, code, detail, fix",
    [
        ("tensorflow 2.22", "raise ImportError('DLL load failed')", "DLL load", "flow==2.22"),
        ("tensorflow_cpu 2.22", "import os; os._exit(3)", "status 3", "tensorflow-cpu==2.22"),
        ("tensorflow 2.9.1", "", "2.9.1", "tensorflow>=2.20"),
        ("keras 2.15.0", "", "2.15.0", "keras>=3"),
        ("tensorboard 2.20.0", LOST, "pkg_resources", "setuptools<82"),
        ("pandas 3.0.0", "raise ValueError('dtype size changed')", "dtype size", "pandas==3.0.0"),
        pytest.param(
            "tensorflow 2.22", "import os; os.kill(os.getpid(), 4)", "AVX", "==", marks=posix_only
        ),
    ],
)
def test_a_broken_or_old_package(bare_python, tmp_path, monkeypatch, build, code, detail, fix):
    name, version = build.split()
    module = name.removesuffix("_cpu")
    (tmp_path / f"{module}.py").write_text(code)
    installed = SimpleNamespace(name=name, version=version)
    monkeypatch.setattr(checkup, "distributions", lambda **_: [installed])
    monkeypatch.setattr(sys, "executable", bare_python)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (check,) = (check for check in checkup._packages() if check.name.lower() == module)
    assert check.status == "problem"
    assert detail in check.detail and fix in check.fix


def test_a_program_that_hangs(monkeypatch):
    monkeypatch.setattr(checkup, "TIMEOUT", 0.2)
    hang = "import time; time.sleep(60)"
    assert checkup._attempt(sys.executable, "-c", hang) == (False, "no answer within 0.2 s")


@posix_only
def test_a_broken_r(tmp_path, monkeypatch):
    script(tmp_path / "Rscript", "echo 'libR.so: cannot open' >&2; exit 127")
    monkeypatch.setenv("PATH", str(tmp_path))
    (check,) = checkup._r_checks()
    assert check.detail.endswith("is broken: libR.so: cannot open")


@pytest.mark.slow
def test_r_without_our_package(tmp_path, monkeypatch):
    for variable in ("R_LIBS", "R_LIBS_USER"):
        monkeypatch.setenv(variable, str(tmp_path))
    check = by_name(checkup._r_checks())["R package tutor"]
    assert check.status == "problem"
    assert "R CMD INSTALL" in check.fix


@pytest.mark.slow
def test_r_chooses_another_python(bare_python, monkeypatch):
    monkeypatch.delenv("RETICULATE_PYTHON")
    monkeypatch.setenv("VIRTUAL_ENV", str(Path(bare_python).parent.parent))
    checks = by_name(checkup._r_checks())
    assert "bare env" in checks["Python for R"].detail
    assert checks["Python for R"].detail.endswith("variable VIRTUAL_ENV names it")
    assert checks["TensorFlow from R"].status == "problem"
    assert "bare env" in checks["R's TensorFlow"].fix


def test_the_bare_jupyter_command_of_our_dependencies_is_no_problem(tmp_path, monkeypatch):
    for name in ("jupyter", "jupyter-kernelspec"):
        shutil.copy(shutil.which(name), tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("sys.executable", str(tmp_path / "python"))
    (check,) = checkup._jupyter()
    assert (check.status, check.detail.split(";")[0]) == ("note", "not found")


@pytest.mark.slow
def test_a_kernel_whose_program_is_gone(tmp_path, monkeypatch):
    (tmp_path / "kernels" / "ir").mkdir(parents=True)
    (tmp_path / "kernels" / "ir" / "kernel.json").write_text('{"argv": ["/old/R"]}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    check = by_name(checkup._jupyter())["R kernel"]
    assert check.detail == "'ir' starts /old/R, which is missing"
    assert "installspec" in check.fix


@pytest.mark.parametrize("content", [None, b"<html>", gzip.compress(b"other")])
def test_damaged_data(tmp_path, monkeypatch, content):
    shutil.copy(bundled.DATA / "SHA256SUMS", tmp_path)
    if content:
        (tmp_path / "t10k-images-idx3-ubyte.gz").write_bytes(content)
    monkeypatch.setattr(bundled, "DATA", tmp_path)
    check = checkup._data()
    assert check.status == "problem"
    assert "t10k-images" in check.detail
