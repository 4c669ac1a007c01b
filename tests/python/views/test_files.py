"""The one rule and the one writer for outputs."""

import os
import signal
import subprocess
import sys
import zipfile

import pytest

import event_files as ev
from tutor import TutorError
from tutor.cli import main
from tutor.views.files import begins_with, check_output, writing

OURS = begins_with("ours")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix modes and signals")


@pytest.mark.parametrize("before", [None, "", "ours, earlier", "\ufeffours"])
def test_a_new_an_empty_or_our_own_file_is_written(tmp_path, before):
    path = tmp_path / "out"
    if before is not None:
        path.write_text(before, "utf-8")
    with writing(path, OURS) as file:
        file.write("ours 손실\n")
    assert [p.read_bytes() for p in tmp_path.iterdir()] == ["ours 손실\n".encode()]


def test_another_file_is_replaced_only_by_force(tmp_path):
    path = tmp_path / "work.zip"
    path.write_text("not ours")
    for force in (False, "no"):
        with pytest.raises(TutorError):
            check_output(path, OURS, force=force)
    with pytest.raises(TutorError):
        check_output(path, OURS, force=True, inputs=[path])
    assert path.read_text() == "not ours"
    with writing(path, OURS, force=True, binary=True) as file, zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr("a", "b")
    assert zipfile.is_zipfile(path)


def test_a_failure_leaves_the_earlier_file(tmp_path):
    (tmp_path / "out").write_text("ours")
    with pytest.raises(KeyboardInterrupt), writing(tmp_path / "out", OURS) as file:
        file.write("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["ours"]


@posix_only
def test_permissions_and_links_are_kept(tmp_path):
    (tmp_path / "out").touch(0o600)
    (tmp_path / "link").symlink_to("out")
    with writing(tmp_path / "link", OURS) as file:
        file.write("new")
    assert (tmp_path / "out").read_text() == "new"
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


@posix_only
@pytest.mark.slow
def test_sigterm_leaves_no_part_file(tmp_path):
    (tmp_path / "out").write_text("ours")
    program = (
        "import signal; from tutor.views.files import writing\n"
        "with writing('out', lambda path: True): signal.raise_signal(signal.SIGTERM)"
    )
    assert (
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == -signal.SIGTERM
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["ours"]


@pytest.mark.parametrize("command", ["export", "report"])
def test_commands_follow_the_rule(tmp_path, command):
    ev.write_events(tmp_path / "log", ev.scalars("loss", [1, 2]))

    def run(name, *flags):
        return main([command, str(tmp_path / "log"), "-o", f"{tmp_path}/{name}", *flags])

    assert (run("out"), run("out"), run("new/"), run("new/", "--force")) == (0, 0, 2, 2)
    assert not (tmp_path / "new").exists()
    quoting = '{"cells": "' + (tmp_path / "out").read_text("utf-8")
    (tmp_path / "work.ipynb").write_text(quoting, "utf-8")
    assert run("work.ipynb") == 2
    assert (tmp_path / "work.ipynb").read_text("utf-8") == quoting
    assert run("work.ipynb", "--force") == 0
    assert (tmp_path / "work.ipynb").read_bytes() == (tmp_path / "out").read_bytes()
