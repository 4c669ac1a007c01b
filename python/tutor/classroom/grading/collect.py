"""Find the hand-ins in the instructor's folder. One is known by what it is, not by its shape.

It is a course system's entry, a zip that `hand_in()` made with a name or an id, or a folder or zip
that the roster, the pattern or a correction names. Whatever lies above one is a section. Of what
is left over, each entry is one hand-in.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from tutor.classroom import answers
from tutor.classroom.grading.hand_ins import (
    Account,
    Declared,
    HandIn,
    Pattern,
    account_in,
    label_of,
    read_manifest,
    stem_of,
)
from tutor.classroom.grading.sheets import as_read, code_of
from tutor.classroom.grading.tree import Item, Parts, read_tree
from tutor.classroom.grading.unpack import OTHER_ARCHIVES, blame_machine, is_zip
from tutor.classroom.hand_in_format import MANIFEST
from tutor.errors import TutorError
from tutor.text import printable

MAX_HAND_INS = 5_000
_ADVICE = "Name a folder with one folder or zip for each student, or a zip of those."
_INSTRUCTORS_FILES = (".csv", ".tsv", ".xlsx", ".ods", ".yml", ".yaml", ".md", ".txt")
_OUR_ENDINGS = (".html", "-feedback", "-canvas-feedback.zip", "-moodle-feedback.zip")
_WORK_FILES = (".zip", *OTHER_ARCHIVES, *answers.SUFFIXES, ".rmd", ".py", ".r")
_LOG_FOLDERS = ("logs", "train", "test", "validation", "checkpoints")


@dataclass
class Collector:
    assignment: str  # the rubric's name, with which hand_in() ends a zip's name
    exercise_folders: Collection[str]
    is_on_roster: Callable[[str, bool], bool]  # takes a label, and whether it is a folder's
    pattern: Pattern | None
    corrected: Collection[str]  # the digests or paths of what the instructor gave to someone
    opened: Collection[str]  # the paths that the instructor called sections
    outputs: Collection[Path]  # of this grading
    wrapper: Parts = ()  # the folder that was zipped, which is no section

    def collect(self, path: Path) -> list[HandIn]:
        root = _readable_tree(path)
        top, inside = root, self._wanted(root)
        is_wrapped = root.kind == "zip" and [child.kind for child in inside] == ["folder"]
        if is_wrapped and not self._is_hand_in(inside[0], (inside[0].name,)):
            top, self.wrapper = inside[0], (inside[0].name,)
        if self._is_one_students(top):
            found = [self._hand_in(root, (root.name,))]
        else:
            found = self._section(top, self.wrapper, is_sure=True)
        if not any(one.is_work for one in found):
            raise TutorError(printable(f"'{path}' holds no submissions. {_ADVICE}"))
        if len(found) > MAX_HAND_INS:
            raise TutorError(printable(f"{path} has more than {MAX_HAND_INS:,} submissions."))
        return _without_repeats(found)

    def _is_one_students(self, item: Item) -> bool:
        """Whether the instructor named one student's work, and not a class."""
        with_logs = [child for child in self._wanted(item) if _event_files(child)]
        has_logs = any(self._is_log(one.name) for one in [item, *with_logs])
        is_entry = account_in(item.name) and not _is_download(item)
        named = (self._label(one) or self._is_hand_in(one, (one.name,)) for one in with_logs)
        return bool(is_entry) or (has_logs and not any(named))

    def _section(self, item: Item, parts: Parts, is_sure: bool) -> list[HandIn]:
        """Its hand-ins. Unless it `is_sure` to be a section, it is none without a known one."""
        paths = {child: (*parts, child.name) for child in self._wanted(item)}
        known = {child: self._known(child, path) for child, path in paths.items()}
        if not (is_sure or any(known.values())):
            return []
        found = []
        for child, path in paths.items():
            found += known[child] or [self._hand_in(child, path, is_stray=not is_sure)]
        return found

    def _known(self, item: Item, parts: Parts) -> list[HandIn]:
        """The item as a hand-in, or the hand-ins in it, or nothing if neither can be told."""
        if as_read("/".join(parts)) in self.opened and item.children:
            return self._section(item, parts, is_sure=True)
        if self._is_hand_in(item, parts):
            return [self._hand_in(item, parts)]
        if self._is_log(item.name) or MANIFEST in item.children:
            return []
        return self._section(item, parts, is_sure=False)

    def _is_hand_in(self, item: Item, parts: Parts) -> bool:
        if account_in(item.name) or self._is_corrected(item, parts):
            return True
        if self._is_log(item.name) or _is_download(item) or not _is_work(item):
            return False
        label, stem = self._label(item), stem_of(item.name, item.kind == "folder")
        if self.is_on_roster(label, item.kind == "folder") or self._by_pattern(item, parts):
            return True
        if MANIFEST in item.children:
            declared = read_manifest(item.children[MANIFEST].text)
            return bool(declared.name or declared.id)
        return is_zip(item.name) and label not in ("", stem)  # hand_in() wrote NAME-lesson-3.zip

    def _is_corrected(self, item: Item, parts: Parts) -> bool:
        """Only logs are known by content: the same data may lie in many students' folders."""
        if as_read("/".join(parts)) in self.corrected:
            return True
        return bool(self.corrected and _event_files(item)) and _digest(item, None) in self.corrected

    def _hand_in(self, item: Item, parts: Parts, is_stray: bool = False) -> HandIn:
        by_pattern = self._by_pattern(item, parts)
        account = None if by_pattern else account_in(item.name)
        manifests = [read_manifest(one.text) for _, one in item.walk() if one.name == MANIFEST]
        event_files = _event_files(item)
        return HandIn(
            parts,
            item.address,
            label="" if by_pattern else self._label(item),
            digest=_digest(item, account),
            account=account,
            declared=[by_pattern, *manifests] if by_pattern else manifests,
            inner_labels=[self._label(one) for one in item.children.values() if _event_files(one)],
            event_files=list(event_files),
            saved=_times(item),
            is_folder=item.kind == "folder",
            is_work=bool(account) or _is_work(item),
            is_stray=is_stray,
            has_exercise_twice=self._has_exercise_twice(event_files),
        )

    def _label(self, item: Item) -> str:
        if self._is_log(item.name):
            return ""
        assignments = [self.assignment]
        if MANIFEST in item.children:
            assignments.append(read_manifest(item.children[MANIFEST].text).assignment)
        return label_of(stem_of(item.name, item.kind == "folder"), assignments)

    def _by_pattern(self, item: Item, parts: Parts) -> Declared | None:
        stem = stem_of(item.name, item.kind == "folder")
        path = parts[len(self.wrapper) :] or parts
        return self.pattern.read(path, stem) if self.pattern else None

    def _is_log(self, name: str) -> bool:
        return "tfevents" in name or name in _LOG_FOLDERS or name in self.exercise_folders

    def _has_exercise_twice(self, event_files: dict[Parts, Item]) -> bool:
        """Where the exercises have no folders, the start of a log stands in for one."""
        logs: dict[str, dict[Parts, set[int]]] = defaultdict(lambda: defaultdict(set))
        for path, file in event_files.items():
            starts = [at for at, name in enumerate(path) if name in self.exercise_folders]
            starts += [at for at, name in enumerate(path) if name in _LOG_FOLDERS]
            if starts:
                logs[path[starts[0]]][path[: starts[0]]].add(file.checksum)
            else:
                logs[""][tuple(filter(is_zip, path))].add(file.checksum)
        return any(len(set(map(frozenset, copies.values()))) > 1 for copies in logs.values())

    def _wanted(self, item: Item) -> list[Item]:
        """Without the instructor's own files and earlier grades."""
        tables = [name.removesuffix(".csv") for name in item.children if name.endswith(".csv")]
        ours = {stem + ending for stem in tables for ending in _OUR_ENDINGS} | {MANIFEST}

        def is_wanted(child: Item) -> bool:
            is_hidden = child.name.startswith(".") and child.name != ".."
            is_notes = child.kind == "file" and child.name.lower().endswith(_INSTRUCTORS_FILES)
            is_output = child.name in ours or child.address.file in self.outputs
            account = account_in(child.name)  # without an upload, a .txt is Blackboard's receipt
            return bool(account and account.upload) or not (is_hidden or is_notes or is_output)

        return [child for _, child in sorted(item.children.items()) if is_wanted(child)]


def _readable_tree(path: Path) -> Item:
    try:
        os.stat(path)
        root = read_tree(path.resolve())
        if root.kind not in ("folder", "zip"):
            raise TutorError("it is no folder, and no zip that opens")
    except (OSError, TutorError) as error:
        blame_machine(error)
        reason = getattr(error, "strerror", None) or error
        raise TutorError(printable(f"Cannot read '{path}' ({reason}). {_ADVICE}")) from None
    return root


def _digest(item: Item, account: Account | None) -> str:
    """Two accounts may upload the same file, and those are two hand-ins."""
    return code_of([account and (account.system, account.id or account.name), item.contents()])


def _times(item: Item) -> dict[str, float]:
    """When it was saved on this computer, and each zip that lies in it on the disk."""
    zips = {p: one for p, one in item.walk() if is_zip(one.name) and not one.address.inside}
    files = {"": item} | {"/".join([item.name, *path]): one for path, one in zips.items()}
    return {path: one.address.file.lstat().st_mtime for path, one in files.items()}


def _event_files(item: Item) -> dict[Parts, Item]:
    return {path: one for path, one in item.walk() if "tfevents" in one.name}


def _is_download(item: Item) -> bool:
    return any(map(account_in, item.children))


def _is_work(item: Item) -> bool:
    return item.kind != "file" or item.name.lower().endswith(_WORK_FILES)


def _without_repeats(found: list[HandIn]) -> list[HandIn]:
    """An account's upload counts once, in however many downloads it is. It was late if all were."""
    kept: dict[object, HandIn] = {}
    for one in sorted(found, key=lambda one: (one.order, one.saved[""])):
        earlier = kept.get(one.digest)
        if one.account and earlier and earlier.account and not earlier.account.late:
            one.account = one.account._replace(late="")
        kept[one.digest if one.account else one] = one
    return sorted(kept.values(), key=lambda one: one.parts)
