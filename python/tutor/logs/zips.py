"""A zip of a log, within the limits. The reader reads it in place, and unpacks nothing."""

import os
import posixpath
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tutor.disk import writing_to
from tutor.errors import TutorError
from tutor.logs import limits
from tutor.logs.archives import ZIP_ERRORS, zip_entries
from tutor.logs.manifests import MANIFEST_NAME
from tutor.logs.sources import PROJECTOR_CONFIG, RUN_NAMES, Source, check_count, is_wanted
from tutor.text import printable

FIX = "Download it again, or zip the folder again without a password."


@contextmanager
def zip_sources(
    path: str, *, everything: bool = False, whole_names: bool = False, fix: str = FIX
) -> Iterator[list[Source]]:
    """`everything` adds the files that are not the reader's, such as the projector's tables.

    The names start inside the folder that was zipped, unless they are to be `whole_names`.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            sources = _sources(archive, path, everything)
            root = "" if whole_names else _root([source.path for source in sources], path)
            yield [source._replace(path=source.path.removeprefix(root)) for source in sources]
    except ZIP_ERRORS as error:
        raise TutorError(printable(f"{path} cannot be read as a zip ({error}). {fix}")) from None


def unpack(sources: Iterable[Source], folder: Path) -> None:
    """For a program that reads only folders. Call it inside `zip_sources`."""
    for source in sources:
        # On Windows, C: would leave the folder.
        target = folder / (source.path.replace(":", "_") if os.name == "nt" else source.path)
        with source.open() as packed, writing_to(folder, "Zip its files again, and try again."):
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)


def _sources(archive: zipfile.ZipFile, label: str, everything: bool) -> list[Source]:
    check_count(label, len(archive.infolist()), limits.FOLDER_ENTRIES, "files and folders")
    files = (entry for entry in zip_entries(archive) if entry.kind == "file")
    named = {posixpath.normpath("/" + "/".join(f.parts)).lstrip("/"): f for f in files}
    wanted = {name: file for name, file in named.items() if everything or is_wanted(name)}
    size = sum(file.size for file in wanted.values())
    if size > limits.UNZIPPED_BYTES:
        raise TutorError(
            f"{printable(label)} unpacks to {size:,} bytes, past the limit of "
            f"{limits.UNZIPPED_BYTES >> 30} GiB. If you trust it, unzip it and name the folder."
        )
    return [Source(name, file.size, file.open) for name, file in wanted.items()]


def _root(names: list[str], label: str) -> str:
    """The folder that was zipped, so that the runs have the names they have in that folder."""
    ours = list(filter(is_wanted, names))
    names = [name for name in ours if not name.endswith(PROJECTOR_CONFIG)] or ours
    common = posixpath.commonpath([posixpath.dirname(name) for name in names]) if names else ""
    if f"{common}/{MANIFEST_NAME}" in names:
        return common + "/"
    top = common.partition("/")[0]
    is_a_run = top == common and top in RUN_NAMES and not label.endswith(top + ".zip")
    return "" if is_a_run or not top else top + "/"
