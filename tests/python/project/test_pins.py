"""The pinned versions: that they are up to date, and that other systems have wheels for them."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import tutor
from bootstrap.computer import conda_platform, home
from bootstrap.layout import PINS, ROOT, Layout

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
DEPENDENCIES = ROOT / "python" / "tutor" / "dependencies.txt"
SYSTEMS = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-manylinux_2_28"]
SYSTEMS += ["x86_64-manylinux_2_28"]


def requirements(file):
    lines = (line.partition("#")[0].strip() for line in file.read_text("utf-8").splitlines())
    return [Requirement(line) for line in lines if line]


def pinned(name):
    pins = requirements(PINS / f"{name}.txt")
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}


def would_install(name, system, folder, *options, python="3.12"):
    """The packages that uv finds as wheels, without installing them."""
    uv = shutil.which("uv", path=Layout(home()).installers / "bin")
    command = [uv, "pip", "install", "--dry-run", "--no-deps", "--system-certs", "--no-config"]
    command += ["--only-binary=:all:", f"--python-platform={system}", f"--python-version={python}"]
    command += ["--python", sys.executable, "--target", folder, "-r", PINS / f"{name}.txt"]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    result = subprocess.run([*command, *options], capture_output=True, text=True, env=env)
    assert result.returncode == 0, result.stderr
    return {line[3:].partition("==")[0] for line in result.stderr.splitlines() if line[:3] == " + "}


@pytest.mark.parametrize("wanted", requirements(DEPENDENCIES), ids=lambda wanted: wanted.name)
def test_each_dependency_is_pinned_and_its_floor_is_what_oldest_runs(wanted):
    for name in ("course", "gpu", "oldest"):
        assert pinned(name)[wanted.name] in wanted.specifier, "Run tools/pin.py"
    floor = Requirement(str(wanted).replace(">=", "=="))
    assert pinned("oldest")[wanted.name] in floor.specifier, "Run tools/pin.py"


def test_each_group_is_pinned_and_students_get_none_of_it():
    for group, wanted in PROJECT["dependency-groups"].items():
        names = {canonicalize_name(Requirement(line).name) for line in wanted}
        assert names <= set(pinned(group)) - set(pinned("course")), "Run tools/pin.py"
    for group, wanted in PROJECT["tool"]["tutor"]["conda"].items():
        assert json.loads((PINS / f"{group}.json").read_text())["wanted"] == wanted


@pytest.mark.skipif(conda_platform() != "linux-64", reason="other systems go by the pins' date")
def test_every_conda_package_here_has_its_pinned_version():
    files = [file for file in PINS.glob("*.json") if file.stem != "oldest"]
    pins = {pin for file in files for pin in json.loads(file.read_text())["linux-64"]}
    records = Path(Layout(home()).conda, "conda-meta").glob("*.json")
    installed = {"==".join(record.stem.rsplit("-", 2)[:2]) for record in records}
    assert len(installed) > 100
    assert installed <= pins


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_pins_resolve_to_wheels(system, tmp_path):
    course = would_install("course", system, tmp_path)
    build = "tensorflow-cpu" if system == "x86_64-manylinux_2_28" else "tensorflow"
    assert course & {"tensorflow", "tensorflow-cpu"} == {build}
    assert not any(name.startswith("nvidia") for name in course)
    assert "uv" in would_install("installers", system, tmp_path, python="3.9")


@pytest.mark.slow
def test_windows_gets_xprof_without_trax(tmp_path):
    extras = would_install("extras", SYSTEMS[0], tmp_path)
    assert extras & {"xprof", "trax", "tensorflow-text"} == {"xprof"}


@pytest.mark.slow
def test_the_nvidia_build_resolves(tmp_path):
    gpu = would_install("gpu", SYSTEMS[-1], tmp_path)
    assert "tensorflow" in gpu and "tensorflow-cpu" not in gpu
    assert any(name.startswith("nvidia-cudnn") for name in gpu)


def test_both_packages_and_the_changelog_have_one_version():
    assert f"\nVersion: {tutor.__version__}\n" in (ROOT / "DESCRIPTION").read_text("utf-8")
    assert (ROOT / "NEWS.md").read_text("utf-8").startswith(f"# tutor {tutor.__version__}\n")
