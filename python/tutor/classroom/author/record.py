"""The build record: which files `tutor assign` wrote into a folder, and from which source."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from tutor.errors import TutorError
from tutor.text import printable
from tutor.views.files import replacing

RECORD = "instructor/.tutor-built.json"
VERSION = 2


class Build(NamedTuple):
    source: str  # its path from the built folder; empty if that is not known
    files: dict[str, list[str]]  # each file's digest; during a rebuild, the old and the new one


def read_record(root: Path) -> dict[str, Build]:
    """By assignment."""
    if not (root / RECORD).exists():
        return {}
    try:
        stored = json.loads((root / RECORD).read_bytes())
        read = {1: _from_version_1, VERSION: lambda fields: Build(**fields)}[stored["version"]]
        return {name: read(fields) for name, fields in stored["assignments"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        name = printable(str(root / RECORD))
        raise TutorError(f"Cannot read {name}. Update tutor, or delete it.") from None


def write_record(root: Path, builds: dict[str, Build]) -> None:
    assignments = {name: build._asdict() for name, build in builds.items()}
    with replacing(root / RECORD) as file:
        json.dump({"version": VERSION, "assignments": assignments}, file, indent=1)


def _from_version_1(digests: Any) -> Build:
    return Build("", {name: [digest] for name, digest in digests.items()})
