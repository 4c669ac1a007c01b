"""Keeps the run that a new one replaces, in a zip, where TensorBoard does not look."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from tutor.errors import TutorError
from tutor.logs.archives import ZIP_ERRORS
from tutor.logs.manifests import MANIFEST_NAME
from tutor.training import checkpoints
from tutor.training.folder import RunFolder


def set_aside(folder: RunFolder, event_files: Iterable[str]) -> Path:
    """Zips the run with its checkpoints. Earlier zips stay until `remove_others`."""
    number = max(_zips(folder).values(), default=0) + 1
    target = folder.path / f"replaced-{number}{folder.suffix}.zip"
    draft = folder.path / f"{folder.suffix}.part"
    files = [folder.path / name for name in (MANIFEST_NAME, *event_files)]
    files += [file for _, path in checkpoints.ours(folder) for file in path.iterdir()]
    try:
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            for file in files:
                archive.write(file, file.relative_to(folder.path))
        return draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_others(folder: RunFolder, newest: Path) -> None:
    for path in set(_zips(folder)) - {newest}:
        path.unlink()


def unpacked(path: str, scratch: Path) -> str:
    """The folder for --resume_from, which may name such a zip."""
    if not Path(path).is_file():
        return path
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(scratch / "replaced")
    except ZIP_ERRORS as error:
        raise TutorError(
            f"{path} cannot be unpacked ({error}). Give --resume_from the --summaries_dir of an "
            "earlier run, or the zip of a replaced one."
        ) from error
    return str(scratch / "replaced")


def _zips(folder: RunFolder) -> dict[Path, int]:
    """Our zips, each with its number."""
    paths = folder.path.glob(f"replaced-*{folder.suffix}.zip")
    numbers = {path: path.name.split(".")[0].removeprefix("replaced-") for path in paths}
    return {path: int(number) for path, number in numbers.items() if number.isdecimal()}
