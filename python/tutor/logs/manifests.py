"""The one reader of the JSON files that a training writes: its manifest and its checkpoints'."""

import json
from typing import IO, Any

from tutor.errors import TutorError
from tutor.logs import limits
from tutor.text import printable

MANIFEST_NAME = "tutor-run.json"
MANIFEST_FORMAT, MANIFEST_VERSION = "tutor-run", 1


def read_manifest(stream: IO[bytes], name: str) -> dict[str, Any]:
    """Empty if the file is damaged or is no manifest. `name` is for the error message."""
    manifest = read_versioned(stream, name, MANIFEST_FORMAT, MANIFEST_VERSION)
    is_sound = all(isinstance(manifest.get(key, {}), dict) for key in ("flags", "versions"))
    return manifest if is_sound else {}


def read_versioned(stream: IO[bytes], name: str, kind: str, newest: int) -> dict[str, Any]:
    """Empty if the file is damaged or of another kind. A file of a later tutor is an error."""
    try:
        content = json.loads(stream.read(limits.MANIFEST_BYTES))
    except (ValueError, RecursionError):
        return {}
    if not isinstance(content, dict) or content.get("format") != kind:
        return {}
    version = content.get("version")
    if isinstance(version, int) and version > newest:
        raise TutorError(
            f"{printable(name)} has format version {version}, and this tutor reads up to version "
            f"{newest}. Update tutor."
        )
    return content if version in range(1, newest + 1) else {}
