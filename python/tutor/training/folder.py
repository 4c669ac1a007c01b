"""The run folder: its lock, its manifest, and which of the files in it are ours."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import filelock

from tutor.errors import TutorError
from tutor.logs.manifests import MANIFEST_FORMAT, MANIFEST_NAME, MANIFEST_VERSION, read_manifest
from tutor.training.flags import is_whole

_PROFILES = "train/plugins/profile"


class RunFolder:
    """What a run writes has the manifest's random id in its name. No other file is touched."""

    def __init__(self, path: str) -> None:
        self.path = Path(path)
        self._lock = filelock.FileLock(self.path / ".tutor.lock", timeout=0)
        self._read_manifest()

    def _read_manifest(self) -> None:
        file = self.path / MANIFEST_NAME
        self.manifest: dict[str, Any] = {}
        if file.is_file():
            with file.open("rb") as stream:
                self.manifest = read_manifest(stream, str(file))
            usable = re.fullmatch("[0-9a-f]{8}", str(self.manifest.get("id")))
            step, flags = self.manifest.get("step"), self.manifest.get("flags")
            if not usable or not isinstance(step, int) or not is_whole(flags):
                raise TutorError(
                    f"{file} is damaged, or is not tutor's. "
                    "Move it away, or choose another --summaries_dir."
                )
        self.id: str = self.manifest.get("id") or secrets.token_hex(4)
        self.suffix = f".tutor-{self.id}"

    def claim(self) -> None:
        """Takes the lock, and makes sure that no one else's log would be mixed with ours."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise TutorError(
                f"Another run is writing to {self.path} right now. "
                "Wait for it, or choose another --summaries_dir."
            ) from None
        self._read_manifest()
        for file in [*self.path.glob("*tfevents*"), *self.path.glob("*/*tfevents*")]:
            if not file.name.endswith(self.suffix) and not file.name.startswith("._"):
                raise TutorError(
                    f"{file} is an event file that no earlier run in this folder wrote, and "
                    "TensorBoard would mix the logs. Move it, or choose another --summaries_dir."
                )
        (self.path / "checkpoints").mkdir(exist_ok=True)

    def release(self) -> None:
        self._lock.release()

    def write_manifest(self, **fields: Any) -> None:
        self.manifest |= {"format": MANIFEST_FORMAT, "version": MANIFEST_VERSION, "id": self.id}
        self.manifest |= fields
        partial = self.path / f"{self.suffix}.json"
        try:
            partial.write_text(json.dumps(self.manifest, indent=2) + "\n", encoding="utf-8")
            partial.replace(self.path / MANIFEST_NAME)
        finally:
            partial.unlink(missing_ok=True)

    def event_sizes(self) -> dict[str, int]:
        files = self.path.glob(f"*/events*{self.suffix}")
        return {f"{file.parent.name}/{file.name}": file.stat().st_size for file in sorted(files)}

    def cut_events(self, names: Iterable[str], sizes: dict[str, int]) -> None:
        """Takes these event files back to the time when ours had those sizes."""
        for name in names:
            if name in sizes:
                os.truncate(self.path / name, sizes[name])
            else:
                (self.path / name).unlink()

    def copy_events(self, source: "RunFolder", sizes: dict[str, int]) -> None:
        for name, size in sizes.items():
            copy = self.path / (name.removesuffix(source.suffix) + self.suffix)
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(source.path / name, copy)
            os.truncate(copy, size)

    def make_way_for_new_events(self) -> None:
        """TensorBoard reads files in name order, and their names start with the time of day.

        A file from this very second, or from a computer whose clock is ahead, would come after
        the next one. So wait, or failing that ask for the clock to be set.
        """
        times = map(int, re.findall(r"tfevents\.(\d+)", " ".join(self.event_sizes())))
        wait = max(times, default=0) + 1 - time.time()
        if wait > 60:
            raise TutorError(
                f"The log in {self.path} was written {wait / 60:.0f} minutes in the future by this "
                "computer's clock, so new steps would come before it. Set the clock, or wait."
            )
        time.sleep(max(wait, 0))

    def new_profile_folder(self, first_step: int) -> Path:
        """A resumed run has one for each part that was profiled."""
        return self.path / _PROFILES / f"tutor-{self.id}-from-step-{first_step}"

    def profile_folders(self) -> list[Path]:
        return list((self.path / _PROFILES).glob(f"tutor-{self.id}*"))
