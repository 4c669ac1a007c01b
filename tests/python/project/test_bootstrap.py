"""The set-up behind run.py. Other systems are imitated: none of this has run on one."""

import platform
import subprocess
import sys
from pathlib import Path

import pytest

import run
from bootstrap import SetupError, computer, install
from bootstrap.clean import clean
from bootstrap.layout import Layout


@pytest.fixture
def env(tmp_path, monkeypatch):
    """An empty environment, whose installers are the packages of this one."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    layout = Layout(tmp_path)
    layout.installers.mkdir()
    return layout


def pretend(monkeypatch, system, processor, identifier="", sysctl=b""):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: processor)
    monkeypatch.setenv("PROCESSOR_IDENTIFIER", identifier)
    answer = subprocess.CompletedProcess([], 0, sysctl)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: answer)


@pytest.mark.parametrize(
    "kind", [("Darwin", "x86_64"), ("Windows", "ARM64"), ("Windows", "AMD64", "ARMv8 (64-bit)")]
)
def test_a_computer_without_tensorflow_is_told_before_any_download(kind, tmp_path, monkeypatch):
    pretend(monkeypatch, *kind)
    monkeypatch.setenv("TUTOR_HOME", str(tmp_path))
    with pytest.raises(SetupError, match="Colab"):
        run.main(["demo"])
    assert not list(tmp_path.iterdir())


def test_an_intel_python_on_apple_silicon_gets_the_arm_packages(monkeypatch):
    pretend(monkeypatch, "Darwin", "x86_64", sysctl=b"1\n")
    assert computer.conda_platform() == "osx-arm64"


@pytest.mark.parametrize("user", ["student 01", "학생01", "student's"])
def test_a_user_name_that_r_cannot_use_gets_another_folder(user, tmp_path, monkeypatch):
    for name in ("TUTOR_HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "AppData"))
    monkeypatch.setattr(computer, "_open_to_all", lambda: tmp_path)

    def home_of(name):
        monkeypatch.setattr(Path, "home", lambda: tmp_path / name)
        return computer.home()

    assert home_of("student_01") == tmp_path / "student_01" / ".cache" / "tutor"
    assert home_of(user).parent == tmp_path
    assert computer.is_plain(home_of(user))
    assert home_of(user) == home_of(user) != home_of(user + "2")


def test_a_named_home_with_a_space_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("TUTOR_HOME", str(tmp_path / "my home"))
    with pytest.raises(SetupError, match="TUTOR_HOME") as error:
        computer.home()
    assert "network" not in str(error.value)


def test_the_windows_launcher_holds_no_path_that_a_code_page_could_spoil():
    assert install.WINDOWS_LAUNCHER.isascii()
    assert '"%~dp0python.exe"' in install.WINDOWS_LAUNCHER


def test_an_interrupted_part_starts_afresh_with_its_downloads_and_a_finished_one_is_kept(env):
    def cut_off(env):
        (env.conda / "half").mkdir(parents=True)
        env.downloads.mkdir()
        raise KeyboardInterrupt

    def attempt(how):
        install.install_parts(env, [install.Part("a part", env.conda, how, 1)])

    with pytest.raises(KeyboardInterrupt):
        attempt(cut_off)
    assert env.downloads.exists()
    attempt(lambda env: env.conda.mkdir())
    attempt(cut_off)
    assert [path.name for path in env.conda.iterdir()] == [".done"]
    assert not env.downloads.exists()


def test_details_go_to_the_log_and_a_failure_shows_its_last_lines(env, capfd):
    talk = "for number in range(200): print('line', number)"
    install.call(env, sys.executable, "-c", talk)
    with pytest.raises(SetupError) as error:
        install.call(env, sys.executable, "-c", f"{talk}\nraise SystemExit(1)")
    assert capfd.readouterr() == ("", "")
    assert env.log.read_text().count("line 100") == 2
    assert "line 199" in str(error.value) and "line 100" not in str(error.value)
    assert str(env.log) in str(error.value)


def test_clean_removes_only_our_own_folders(env):
    theirs = [env.home / name for name in ("downloads", "venv-course", "0123456789", "conda")]
    old = [env.home / name for name in ("venv-0123456789", "abcdef0123", "installers-cpython-39")]
    present = [env.conda, env.venv, Layout(env.home, "gpu").venv]
    for folder in [*theirs, *old, *present, env.downloads]:
        (folder / "lib").mkdir(parents=True)
    (env.home / "abcdef0123" / "conda.lock").touch()
    clean(env.home, everything=False)
    assert set(env.home.iterdir()) == {*theirs, *present, env.installers}
    clean(env.home, everything=True)
    assert set(env.home.iterdir()) == set(theirs)
