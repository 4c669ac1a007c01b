"""run.py. A set-up from nothing is what every fresh run of these tests begins with."""

import importlib.util
import os
import runpy
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from demos import ROOT, SMALL, finish, manifest, posix_only, words


def run_py(*line, **options):
    command = [sys.executable, ROOT / "run.py", *line]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_exec_runs_in_the_callers_folder_and_passes_on_the_status(tmp_path):
    code = "import os, sys, tutor; print(os.getcwd(), tutor.__file__, sys.argv[1]); sys.exit(7)"
    result = run_py("exec", "python", "-c", code, "$a b", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (7, "")
    assert result.stdout == f"{tmp_path} {ROOT / 'python' / 'tutor' / '__init__.py'} $a b\n"


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [([], 2, "usage"), (["exec"], 2, "usage"), (["exec", "pyton"], 127, "no command 'pyton'")],
)
def test_mistakes(line, status, message):
    result = run_py(*line)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


def test_a_home_that_r_cannot_use_is_refused(tmp_path):
    result = run_py("demo", env=os.environ | {"TUTOR_HOME": str(tmp_path / "my home")})
    assert result.returncode == 2
    assert "Set TUTOR_HOME" in result.stderr


@pytest.mark.parametrize(
    "tags",
    [["manylinux_2_28_x86_64", "manylinux2014_x86_64"], ["macosx_11_0_arm64"], ["win_amd64"]],
    ids=["Linux", "macOS", "Windows"],
)
def test_the_installers_exist_for_the_oldest_python(tags, tmp_path):
    pins = runpy.run_path(os.fspath(ROOT / "run.py"))["INSTALLERS"]
    target = ["--python-version=3.9", "--only-binary=:all:", *(f"--platform={tag}" for tag in tags)]
    command = [sys.executable, "-m", "pip", "download", *target, "-d", tmp_path, *pins]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_an_interrupted_part_starts_afresh_and_a_finished_one_is_kept(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("run_py", ROOT / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(module, "TOOLS", tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    part = tmp_path / "part"

    def cut_off():
        (part / "half").mkdir(parents=True)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        module.build(part, "a part", cut_off)
    module.build(part, "a part", part.mkdir)
    module.build(part, "a part", cut_off)
    assert [path.name for path in part.iterdir()] == [".done"]


@posix_only
def test_ctrl_c_lets_the_demo_save_before_it_ends(tmp_path):
    flags = words(summaries_dir=tmp_path, max_steps=10**6, checkpoint_every=0, **SMALL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, ROOT / "run.py", "demo", *flags]
    process = subprocess.Popen(command, text=True, start_new_session=True, **pipes)
    try:
        next(line for line in process.stdout if line.startswith("step 100/"))
        # As on a slow laptop, the demo needs a while to answer.
        [demo] = psutil.Process(process.pid).children()
        demo.suspend()
        os.killpg(process.pid, signal.SIGINT)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        demo.resume()
        out, _ = finish(process, status=130)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    assert f"Stopped after step {manifest(tmp_path / 'python')['step']}." in out
    assert not (tmp_path / "r").exists()
