"""run.py. A set-up from nothing is what every fresh run of these tests begins with."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

import run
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
    [
        ([], 2, "usage"),
        (["exec"], 2, "usage"),
        (["clean", "everything"], 2, "usage"),
        (["exec", "pyton"], 127, "pyton"),
        (["--with", "sight", "lab"], 2, "site"),
        (["--oldest", "--gpu", "lab"], 2, "--oldest"),
    ],
)
def test_mistakes(line, status, message):
    result = run_py(*line)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


@pytest.mark.slow
def test_the_users_own_r_settings_cannot_replace_our_python(tmp_path):
    (tmp_path / ".Rprofile").write_text('Sys.setenv(RETICULATE_PYTHON = "/their/python")\n')
    (tmp_path / ".Renviron").write_text("RETICULATE_PYTHON=/their/python\n")
    env = {name: value for name, value in os.environ.items() if not name.startswith("R_")}
    code = 'cat(Sys.getenv("RETICULATE_PYTHON"))'
    result = run_py("exec", "Rscript", "-e", code, cwd=tmp_path, env=env)
    assert result.stdout == os.environ["RETICULATE_PYTHON"]


@pytest.mark.parametrize(
    ("line", "groups"),
    [
        ("demo", []),
        ("lab test", []),
        ("exec tutor inspect test", []),
        ("--extras lab", []),
        ("test quick", ["test"]),
        ("exec python -m pytest", ["test"]),
        ("site", ["site"]),
        ("--with site --with compilers test", ["compilers", "site", "test"]),
        ("--oldest exec pytest", []),  # its pins hold the test tools
    ],
)
def test_only_those_who_need_a_group_get_it(line, groups):
    assert run.parse(line.split())[1] == groups


@pytest.mark.slow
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
