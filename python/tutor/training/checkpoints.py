"""Saving and finding checkpoints. One is either whole and verified, or it is not used at all.

A checkpoint is a folder, checkpoints/step-N.tutor-ID, with TensorFlow's files, their checksums,
and state.json, which says how long the event files were, so that a resume can cut them back.
"""

import hashlib
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tutor.errors import TutorError
from tutor.logs.manifests import read_versioned
from tutor.training.folder import RunFolder

VERSION = 1
KEEP = 3


@dataclass
class Saved:
    path: Path
    source: RunFolder
    state: dict[str, Any]

    def copy_variables(self, folder: Path) -> None:
        for file in self.path.glob("variables.*"):
            shutil.copyfile(file, folder / file.name)


def place(folder: RunFolder, step: int) -> Path:
    return folder.path / "checkpoints" / f"step-{step:06d}{folder.suffix}"


def seal(folder: RunFolder, path: Path, state: dict[str, Any]) -> None:
    """The manifest's step is raised last: up to then, a resume overlooks the new checkpoint."""
    about = {"format": "tutor-checkpoint", "version": VERSION, "events": folder.event_sizes()}
    (path / "state.json").write_text(json.dumps(about | state, indent=2), encoding="utf-8")
    (path / "SHA256SUMS").write_bytes(_checksums(path))
    folder.write_manifest(step=state["step"])
    for _, old in ours(folder)[KEEP:]:
        shutil.rmtree(old)


def remove_after(folder: RunFolder, step: int) -> None:
    for saved_step, path in ours(folder):
        if saved_step > step:
            shutil.rmtree(path)


def newest(folder: RunFolder) -> tuple[Saved | None, list[str]]:
    """The newest checkpoint that is whole, and what is wrong with each newer one."""
    last_step = folder.manifest.get("step", 0)
    problems = []
    for step, path in ours(folder):
        if step > last_step:
            continue
        sums = path / "SHA256SUMS"
        if not sums.is_file() or sums.read_bytes() != _checksums(path) or not sums.stat().st_size:
            problems.append(f"The checkpoint {path} is damaged.")
            continue
        with (path / "state.json").open("rb") as stream:
            state = read_versioned(stream, stream.name, "tutor-checkpoint", VERSION)
        sizes = folder.event_sizes()
        if short := [name for name, size in state["events"].items() if sizes.get(name, -1) < size]:
            problems.append(f"{folder.path / short[0]} no longer reaches step {step}.")
            continue
        return Saved(path, folder, state), problems
    if last_step:
        raise TutorError(
            f"No checkpoint in {folder.path} can be used. {' '.join(problems) or 'They are gone.'} "
            "Put the files back from a copy, or leave out the resume flag to start again."
        )
    return None, problems


def ours(folder: RunFolder) -> list[tuple[int, Path]]:
    """Our checkpoints and their steps, the newest first."""
    paths = (folder.path / "checkpoints").glob("step-*")
    matches = [(re.fullmatch(rf"step-(\d+){folder.suffix}", path.name), path) for path in paths]
    return sorted(((int(match[1]), path) for match, path in matches if match), reverse=True)


def _checksums(path: Path) -> bytes:
    files = sorted([*path.glob("variables.*"), *path.glob("state.json")])
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    return "".join(lines).encode()
