"""Keeps each run that a new one replaces, in a zip, where TensorBoard does not look."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from tutor.commands import quoted
from tutor.errors import TutorError
from tutor.logs.manifests import MANIFEST_NAME
from tutor.logs.zips import unpack, zip_sources
from tutor.training import checkpoints
from tutor.training.folder import RunFolder
from tutor.training.progress import say

LARGE_BYTES = 200_000_000  # about eight default runs
_FIX = "Give --resume_from the --summaries_dir of an earlier run, or the zip of a replaced one."


def set_aside(folder: RunFolder, event_files: Iterable[str]) -> None:
    """Zips the run with its checkpoints and its profile, and says where it lies."""
    number = max(_zips(folder).values(), default=0) + 1
    target = folder.path / f"replaced-{number}{folder.suffix}.zip"
    draft = folder.path / f"{folder.suffix}.part"  # a killed run's draft is used again
    files = [folder.path / name for name in (MANIFEST_NAME, *event_files)]
    files += [file for _, path in checkpoints.ours(folder) for file in path.iterdir()]
    files += [file for path in folder.profile_folders() for file in path.iterdir()]
    try:
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            for file in files:
                archive.write(file, file.relative_to(folder.path))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    if folder.manifest["step"]:
        say(f"This replaces an earlier run. To get it back: --resume_from {quoted(str(target))}")
    else:
        say(f"This replaces an earlier run, which had no checkpoint. Its log is kept in {target}")
    if (size := sum(path.stat().st_size for path in _zips(folder))) > LARGE_BYTES:
        say(
            f"The replaced runs in {folder.path} take {size / 1e6:,.0f} MB. To free that space, "
            "delete the files replaced-*.zip that you do not need."
        )


def unpacked(path: str, scratch: Path) -> str:
    """The folder for --resume_from, which may name such a zip."""
    if not Path(path).is_file():
        return path
    with zip_sources(path, everything=True, fix=_FIX) as sources:
        folder = scratch / "replaced"
        unpack([source for source in sources if source.path == MANIFEST_NAME], folder)
        run = RunFolder(str(folder))
        if not run.manifest:
            raise TutorError(f"{path} holds no run of the demo. {_FIX}")
        unpack([source for source in sources if run.suffix in source.path], folder)
    return str(folder)


def _zips(folder: RunFolder) -> dict[Path, int]:
    """Our zips, each with its number."""
    paths = folder.path.glob(f"replaced-*{folder.suffix}.zip")
    numbers = {path: path.name.split(".")[0].removeprefix("replaced-") for path in paths}
    return {path: int(number) for path, number in numbers.items() if number.isdecimal()}
