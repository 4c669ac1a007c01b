"""A zip of a log, read in place: nothing is unpacked to disk."""

import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from tutor.errors import TutorError
from tutor.logs import limits
from tutor.logs.archives import ZIP_ERRORS, zip_entries
from tutor.logs.manifests import MANIFEST_NAME
from tutor.logs.sources import PROJECTOR_CONFIG, RUN_NAMES, Source, check_count, is_wanted
from tutor.text import printable


@contextmanager
def zip_sources(path: str, *, everything: bool = False) -> Iterator[list[Source]]:
    """`everything` adds the files that are not the reader's, such as the projector's tables."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield _sources(archive, path, everything)
    except ZIP_ERRORS as error:
        raise TutorError(
            f"{printable(path)} cannot be read as a zip ({printable(str(error))}). "
            "Download it again, or zip the folder again without a password."
        ) from None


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
    ours = list(filter(is_wanted, named))
    root = _root([name for name in ours if not name.endswith(PROJECTOR_CONFIG)] or ours, label)
    return [Source(name.removeprefix(root), file.size, file.open) for name, file in wanted.items()]


def _root(names: list[str], label: str) -> str:
    """The folder that was zipped, so that the runs have the names they have in that folder."""
    common = posixpath.commonpath([posixpath.dirname(name) for name in names]) if names else ""
    if f"{common}/{MANIFEST_NAME}" in names:
        return common + "/"
    top = common.partition("/")[0]
    is_a_run = top == common and top in RUN_NAMES and not label.endswith(top + ".zip")
    return "" if is_a_run or not top else top + "/"
