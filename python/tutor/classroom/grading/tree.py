"""Walk a class's folders and the zips in them as one tree, without unpacking it."""

import os
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from tutor.classroom.grading.entries import disk_entries, disk_name, zip_entries
from tutor.classroom.litter import is_litter
from tutor.logs.archives import Entry

_IN_MEMORY = 64 << 20  # of a zip inside a zip


class Address(NamedTuple):
    file: Path  # on the disk
    inside: tuple[str, ...] = ()  # the path in it, if it is a zip; it may lead through more zips


class TreeItem(NamedTuple):
    name: str
    address: Address
    entry: Entry  # of the item itself
    below: list[Entry] | None = None  # in a zip: all its entries, named from its own name

    @property
    def is_folder(self) -> bool:
        return self.entry.kind == "folder"

    def entries(self) -> Iterable[Entry]:
        return disk_entries(self.address.file) if self.below is None else self.below


def on_disk(path: Path) -> TreeItem:
    return TreeItem(disk_name(path.name), Address(path), next(disk_entries(path, depth=1)))


@contextmanager
def children(item: TreeItem) -> Iterator[list[TreeItem]]:
    """What lies directly in a folder or a zip. It can raise any of ZIP_ERRORS."""
    if item.is_folder and item.below is None:
        folder = item.address.file
        yield [on_disk(folder / name) for name in sorted(os.listdir(folder)) if not is_litter(name)]
    elif item.is_folder:
        yield _grouped(item, (entry._replace(parts=entry.parts[1:]) for entry in item.entries()))
    else:
        with _seekable(item) as file, zipfile.ZipFile(file) as archive:
            yield _grouped(item, zip_entries(archive))


@contextmanager
def _seekable(item: TreeItem) -> Iterator[IO[bytes]]:
    with item.entry.open() as source, tempfile.SpooledTemporaryFile(_IN_MEMORY) as copy:
        if item.below is not None:
            shutil.copyfileobj(source, copy, 1 << 20)
        yield source if item.below is None else copy


def _grouped(parent: TreeItem, entries: Iterable[Entry]) -> list[TreeItem]:
    by_name: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.parts:
            by_name.setdefault(entry.parts[0], []).append(entry)
    file, inside = parent.address
    items = []
    for name, below in sorted(by_name.items()):
        is_folder = any(len(entry.parts) > 1 for entry in below)
        own = below[0]._replace(kind="folder", size=0) if is_folder else below[-1]
        items.append(TreeItem(name, Address(file, (*inside, name)), own, below))
    return items


class TreeFinder(ExitStack):
    """Finds items again by their addresses, and keeps the zips on the way open."""

    def __init__(self) -> None:
        super().__init__()
        self._listed: dict[Address, dict[str, TreeItem]] = {}

    def find(self, address: Address) -> TreeItem:
        item = on_disk(address.file)
        for name in address.inside:
            if item.address not in self._listed:
                found = self.enter_context(children(item))
                self._listed[item.address] = {child.name: child for child in found}
            item = self._listed[item.address][name]
        return item
