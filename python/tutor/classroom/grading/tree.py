"""See a class's folders and the zips in them as one tree, without unpacking it."""

import io
import os
import shutil
import stat
import tempfile
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.grading.unpack import MAX_NESTING, blame_machine, is_zip, wanted_entries
from tutor.classroom.hand_in_format import MANIFEST, MAX_BYTES
from tutor.classroom.litter import is_litter
from tutor.errors import TutorError
from tutor.logs.archives import ZIP_ERRORS, Entry, decoded_names

MAX_ITEMS = 1_000_000  # on the disk
MAX_DEPTH = 40  # of folders
_IN_MEMORY = 64 << 20  # of a zip inside a zip
_WINDOWS_JUNCTION = 0xA0000003
Parts = tuple[str, ...]  # a path


class Address(NamedTuple):
    file: Path  # on the disk
    inside: tuple[Parts, ...] = ()  # if that is a zip: the path in it, then in the zip there, ...


@dataclass(eq=False)
class Item:
    name: str
    address: Address
    kind: str  # file, folder, zip, link or unreadable; a zip that does not open is a file
    size: int = 0
    crc: int | None = None  # known for what lies in a zip
    children: dict[str, "Item"] = field(default_factory=dict)
    text: bytes = b""  # of a manifest

    def walk(self, path: Parts = ()) -> Iterator[tuple[Parts, "Item"]]:
        """Itself and all that lies in it, with the paths from here."""
        yield path, self
        for name, child in self.children.items():
            yield from child.walk((*path, name))

    def contents(self) -> list[tuple[Parts, int, int]]:
        """Each file's path, size and checksum. They are the same if it is zipped, or moved."""
        files = [(path, item) for path, item in self.walk() if item.kind == "file"]
        is_small = sum(item.size for _, item in files) <= MAX_BYTES  # or it is not read at all
        return sorted((path, item.size, item.checksum if is_small else 0) for path, item in files)

    @cached_property
    def checksum(self) -> int:
        if self.crc is not None or self.kind != "file" or self.size > MAX_BYTES:
            return self.crc or 0
        crc = 0
        with _ignoring_bad_files(), open(self.address.file, "rb") as file:
            while block := file.read(1 << 20):
                crc = zlib.crc32(block, crc)
        return crc


def read_tree(path: Path) -> Item:
    numbers = count(1)

    def visit(place: Path, depth: int) -> Item:
        if next(numbers) > MAX_ITEMS:
            raise TutorError(f"it holds more than {MAX_ITEMS:,} files")
        entry, inside = _disk_entry(place, (disk_name(place.name),))
        item = _item(entry, Address(place), may_open=True)
        for child in inside if depth < MAX_DEPTH else []:
            found = visit(child, depth + 1)
            item.children[found.name] = found
        return item

    return visit(path, 0)


def _item(entry: Entry, address: Address, may_open: bool) -> Item:
    item = Item(entry.parts[-1], address, entry.kind, entry.size, entry.crc)
    with _ignoring_bad_files():
        if entry.kind == "file" and item.name == MANIFEST:
            with entry.open() as file:
                item.text = file.read(1 << 16)
        elif entry.kind == "file" and is_zip(item.name) and may_open:
            with _opened(entry) as members:
                _add_members(item, members)
    return item


def _add_members(archive: Item, members: list[Entry]) -> None:
    archive.kind = "zip"
    file, outer = archive.address
    # Only the outermost zip may be a whole class's, and so larger than one hand-in.
    is_too_large = bool(outer) and sum(member.size for member in members) > MAX_BYTES
    for member in members:
        path, parent = member.parts[:MAX_DEPTH], archive
        for end, name in enumerate(path[:-1], 1):
            if name not in parent.children:
                parent.children[name] = Item(name, Address(file, (*outer, path[:end])), "folder")
            parent = parent.children[name]
        may_open = len(outer) < MAX_NESTING and member.size <= MAX_BYTES and not is_too_large
        if path[-1] not in parent.children:
            parent.children[path[-1]] = _item(member, Address(file, (*outer, path)), may_open)


@contextmanager
def _ignoring_bad_files() -> Iterator[None]:
    """Marking meets the same fault, and tells of it."""
    try:
        yield
    except ZIP_ERRORS as error:
        blame_machine(error)


@contextmanager
def _opened(entry: Entry) -> Iterator[list[Entry]]:
    """A zip's members, sorted. A zip inside a zip is copied first, as it cannot be read back."""
    with entry.open() as source, tempfile.SpooledTemporaryFile(_IN_MEMORY) as copy:
        if entry.crc is not None:
            shutil.copyfileobj(source, copy, 1 << 20)
        with zipfile.ZipFile(source if entry.crc is None else copy) as archive:
            yield sorted(wanted_entries(archive), key=lambda member: member.parts)


def _disk_entry(place: Path, parts: Parts) -> tuple[Entry, list[Path]]:
    """And what lies directly in it. No link is followed."""
    kind, size, inside = "unreadable", 0, []
    with _ignoring_bad_files():
        status = place.lstat()
        if (
            stat.S_ISLNK(status.st_mode)
            or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION
        ):
            kind = "link"
        elif stat.S_ISDIR(status.st_mode):
            inside = [place / name for name in sorted(os.listdir(place)) if not is_litter(name)]
            kind = "folder"
        elif stat.S_ISREG(status.st_mode):
            kind, size = "file", status.st_size
    return Entry(parts, kind, size, lambda: io.FileIO(place)), inside


def disk_entries(place: Path, above: Parts = ()) -> Iterator[Entry]:
    entry, inside = _disk_entry(place, (*above, disk_name(place.name)))
    yield entry
    for child in inside if len(above) < MAX_DEPTH else []:
        yield from disk_entries(child, entry.parts)


def disk_name(name: str) -> str:
    """Unzipping on Linux can leave a name in its Windows code page."""
    return decoded_names([name.encode(errors="surrogateescape")])[0]


class Finder(ExitStack):
    """Finds the files at an address again, and keeps the zips on the way open."""

    def __init__(self) -> None:
        super().__init__()
        self._members: dict[Address, list[Entry]] = {}

    def entries(self, address: Address) -> Iterable[Entry]:
        """Their paths start with the name of what lies at the address."""
        if not address.inside:
            return disk_entries(address.file)
        archive, path = Address(address.file, address.inside[:-1]), address.inside[-1]
        if archive not in self._members:
            self._members[archive] = self.enter_context(_opened(next(iter(self.entries(archive)))))
        members = self._members[archive]
        first = bisect_left(members, path, key=lambda member: member.parts)
        later = (members[at] for at in range(first, len(members)))
        found = takewhile(lambda member: member.parts[: len(path)] == path, later)
        return [member._replace(parts=member.parts[len(path) - 1 :]) for member in found]
