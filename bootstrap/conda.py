"""Installs from conda-forge with no conda on the computer. install.py runs it as a program.

Arguments: the prefix, the folder for downloads, the platform, then files of pins.
"""

from __future__ import annotations

import asyncio
import json
import re
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import rattler

# conda-forge's R asks for a gigabyte of these, which only serve to build R packages from source.
COMPILER = re.compile(r"(gcc|gxx|gfortran|clang|clangxx)(_impl)?_(linux|osx|win)-.*")


async def solve(specs: list[str], platform: str, **options: Any) -> list[Any]:
    options.setdefault("virtual_packages", rattler.VirtualPackage.detect())
    platforms: Any = [platform, "noarch"]
    return await rattler.solve(["conda-forge"], specs, platforms=platforms, **options)


def without_compilers(records: list[Any], specs: list[str]) -> list[Any]:
    """The packages that the wanted ones lead to by any way but through a compiler."""
    left = {record.name.normalized: record for record in records}
    kept, needs = [], list(specs)
    while needs:
        name = re.split(r"[ =<>!~\[]", needs.pop())[0]
        if name in left and not COMPILER.fullmatch(name):
            kept.append(left.pop(name))
            needs += kept[-1].depends
    return kept


async def install(prefix: Path, downloads: Path, platform: str, files: list[Path]) -> None:
    groups = {file.stem: json.loads(file.read_text("utf-8")) for file in files}
    specs = [spec for group in groups.values() for spec in group["wanted"]]
    pins = [pin for group in groups.values() for pin in group.get(platform, [])]
    # Where the indirect packages have no pins, a date gives every computer the same ones.
    date = None if pins else max(datetime.fromisoformat(group["date"]) for group in groups.values())
    gateway = rattler.Gateway(cache_dir=downloads)
    records = await solve(specs, platform, gateway=gateway, constraints=pins, exclude_newer=date)
    if "compilers" not in groups:
        records = without_compilers(records, specs)
    print(*(record.file_name for record in records), sep="\n", flush=True)
    await rattler.install(
        records,
        prefix,
        cache_dir=downloads,
        platform=rattler.Platform(platform),  # type: ignore[arg-type, unused-ignore]
        execute_link_scripts=True,
        show_progress=False,
    )


if __name__ == "__main__":
    prefix, downloads, platform, *files = sys.argv[1:]
    asyncio.run(install(Path(prefix), Path(downloads), platform, [Path(file) for file in files]))
