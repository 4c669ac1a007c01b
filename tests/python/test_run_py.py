"""run.py. A set-up from nothing is what every fresh run of these tests begins with."""

import importlib.util
import os
import subprocess
import sys

import pytest

from demos import ROOT


def run_py(*words, **options):
    command = [sys.executable, ROOT / "run.py", *words]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_exec_runs_in_the_callers_folder_and_passes_on_the_status(tmp_path):
    code = "import os, sys, tutor; print(os.getcwd(), tutor.__file__, sys.argv[1]); sys.exit(7)"
    result = run_py("exec", "python", "-c", code, "$a b", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (7, "")
    assert result.stdout == f"{tmp_path} {ROOT / 'python' / 'tutor' / '__init__.py'} $a b\n"


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [([], 2, "usage"), (["exec"], 2, "usage"), (["exec", "pyton"], 127, "no command 'pyton'")],
)
def test_mistakes(words, status, message):
    result = run_py(*words)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr


def test_a_home_that_r_cannot_use_is_refused(tmp_path):
    result = run_py("demo", env=os.environ | {"TUTOR_HOME": str(tmp_path / "my home")})
    assert result.returncode == 2
    assert "Set TUTOR_HOME" in result.stderr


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
