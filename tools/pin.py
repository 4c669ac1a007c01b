"""Writes pins/ from pyproject.toml and dependencies.txt: `python3 run.py exec python tools/pin.py`.

Pinned versions stay where they can. With --upgrade, all become the newest, which a change of
the wishes for `course` or `oldest` in pyproject.toml needs.
GROUP.txt pins Python packages, and GROUP.json pins those from conda-forge.
"""

import asyncio
import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from datetime import UTC, datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from bootstrap.computer import CONDA_PLATFORMS, home
from bootstrap.layout import PINS, ROOT, Layout

INSTALLERS = Layout(home()).installers
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
DEPENDENCIES = (ROOT / "python" / "tutor" / "dependencies.txt").read_text("utf-8").splitlines()
# Only here does the plain `tensorflow` carry the code for NVIDIA cards.
CPU_BUILD = r"""tensorflow==\1 ; sys_platform != 'linux' or platform_machine != 'x86_64'
tensorflow-cpu==\1 ; sys_platform == 'linux' and platform_machine == 'x86_64'"""
EVERYWHERE = ["--universal", "--python-version=3.12"]
OLDEST = ["--python-platform=linux", "--python-version=3.11"]
# The oldest systems that we aim at.
SYSTEMS = {"linux": {"__glibc": "2.28", "__linux": "4.18", "__unix": "0"}}
SYSTEMS |= {"osx": {"__osx": "12.0", "__unix": "0"}, "win": {"__win": "10"}}


def resolve(wanted: list[str], liked: list[str], target: list[str] = EVERYWHERE) -> list[str]:
    """Exact versions. Those in `liked` are kept where they fit."""
    uv = str(shutil.which("uv", path=INSTALLERS / "bin"))
    command = [uv, "pip", "compile", "-", *target, "--quiet"]
    command += ["--system-certs", "--no-header", "--no-annotate"]
    command += ["--no-emit-package=libclang"]  # TensorFlow asks for it, and never loads it
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "pins.txt")
        output.write_text("\n".join(liked))
        subprocess.run([*command, "-o", output], input="\n".join(wanted), text=True, check=True)
        return output.read_text().splitlines()


def pin_python(upgrade: bool) -> None:
    def pinned(*names: str) -> list[str]:
        files = [] if upgrade else [file for name in names for file in PINS.glob(f"{name}.txt")]
        return [line for file in files for line in file.read_text().splitlines()]

    def write(name: str, lines: list[str]) -> None:
        text = "\n".join(lines) + "\n"
        if name != "gpu":
            text = re.sub(r"^tensorflow==(\S+)$", CPU_BUILD, text, flags=re.MULTILINE)
        (PINS / f"{name}.txt").write_text(text)

    optional, groups = PROJECT["project"]["optional-dependencies"], PROJECT["dependency-groups"]
    students = DEPENDENCIES + optional["notebook"]
    more = groups | {"extras": optional["profile"] + optional["trax"]}
    # Resolved together first, so that any of them can join the same environment.
    everything = students + [wish for wishes in more.values() for wish in wishes]
    together = resolve(everything, pinned("course", *more))
    course = resolve(students, together)
    write("course", course)
    for name, wishes in more.items():
        write(name, [line for line in resolve(students + wishes, together) if line not in course])
    cuda = "tensorflow[and-cuda] ; sys_platform == 'linux'"
    write("gpu", resolve([*students, cuda], course + pinned("gpu")))
    floors = [line.replace(">=", "==") for line in students]
    write("oldest", resolve(floors + groups["test"], pinned("oldest") or together, OLDEST))


async def pin_conda(upgrade: bool) -> None:
    sys.path.insert(0, str(INSTALLERS))
    import rattler
    from rattler.exceptions import SolverError

    from bootstrap.conda import solve

    async def versions(specs: list[str], platform: str, keep: list[str]) -> list[str]:
        system = [
            rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), "0")
            for name, version in SYSTEMS[platform.partition("-")[0]].items()
        ]
        records = await solve(specs, platform, constraints=keep, virtual_packages=system)
        return sorted(f"{record.name.normalized}=={record.version}" for record in records)

    groups = PROJECT["tool"]["tutor"]["conda"]
    files = {name: PINS / f"{name}.json" for name in groups}
    old = {n: json.loads(f.read_text()) for n, f in files.items() if f.exists() and not upgrade}
    now = datetime.now(UTC).isoformat(timespec="minutes")
    new = {n: {"date": old.get(n, {}).get("date", now), "wanted": groups[n]} for n in groups}
    # All groups but `oldest` can share a prefix, so they are solved together first.
    for names in ([name for name in groups if name != "oldest"], ["oldest"]):
        base = names[0]
        for platform in CONDA_PLATFORMS.values():
            wishes = [spec for name in names for spec in groups[name]]
            try:
                together = await versions(wishes, platform, old.get(base, {}).get(platform, []))
            except SolverError as error:
                print(f"No pins for {base} on {platform}: {str(error).splitlines()[0]}")
                continue
            for name in names:
                found = await versions(groups[base] + groups[name], platform, together)
                new[name][platform] = [p for p in found if p not in new[base].get(platform, [])]
    for name, file in files.items():
        file.write_text(json.dumps(new[name], indent=1) + "\n")


if __name__ == "__main__":
    pin_python("--upgrade" in sys.argv)
    asyncio.run(pin_conda("--upgrade" in sys.argv))
