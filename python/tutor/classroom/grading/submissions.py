"""Find the hand-ins of a class: the files and folders that each hold one party's work."""

import json
import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from tutor.classroom.grading.faults import blame_machine
from tutor.classroom.grading.hand_ins import Claim, Submission
from tutor.classroom.grading.names import core, label_of, uploader_of
from tutor.classroom.grading.sections import Sections
from tutor.classroom.grading.tree import TreeItem, children, on_disk
from tutor.classroom.grading.unpack import MAX_NESTING, OTHER_ARCHIVES
from tutor.classroom.grading.uploads import joined_uploads
from tutor.classroom.hand_in_format import MANIFEST, MANIFEST_VERSION, MAX_BYTES
from tutor.errors import TutorError
from tutor.logs.archives import ZIP_ERRORS
from tutor.text import printable

MAX_SUBMISSIONS = 5_000
MAX_DEPTH = 8
_ADVICE = "Name a folder with one folder or zip for each student, or a zip of those."
_INSTRUCTORS_FILES = (".csv", ".tsv", ".xlsx", ".ods", ".yml", ".yaml", ".md", ".txt")
_WORK_FILES = (".zip", *OTHER_ARCHIVES, ".ipynb", ".qmd", ".rmd", ".py", ".r")
_OUR_ENDINGS = (".html", "-feedback", "-canvas-feedback.zip", "-moodle-feedback.zip")
_LOG_NAMES = {"logs", "train", "test", "eval", "validation", "checkpoints", "tutor-run.json"}


def find_submissions(
    path: Path, log_names: Collection[str], sections: Sections, outputs: Collection[Path] = ()
) -> list[Submission]:
    """`log_names` are the folders that a rubric looks for. Our `outputs` are no submissions."""
    walk = _Walk({*log_names, *_LOG_NAMES, MANIFEST}, sections, {p.resolve() for p in outputs})
    try:
        os.stat(path)
        whole = walk.read(on_disk(path.resolve()), (), 0)
    except ZIP_ERRORS as error:
        blame_machine(error)
        reason = getattr(error, "strerror", None) or error
        raise TutorError(printable(f"Cannot read '{path}' ({reason}). {_ADVICE}")) from None
    others = [one for one in whole.inner if one.is_work and not one.is_log and one.has_logs]
    if whole.holds_logs and not any(core(one.label) for one in others):
        found = [replace(whole, parts=(whole.file,))]  # one student's work
    else:
        found = joined_uploads(whole.inner, sections.roster)
    if not any(one.is_work for one in found):
        raise TutorError(printable(f"'{path}' holds no submissions. {_ADVICE}"))
    if len(found) > MAX_SUBMISSIONS:
        raise TutorError(printable(f"{path} has more than {MAX_SUBMISSIONS:,} submissions."))
    return found


@dataclass
class _Walk:
    log_names: Collection[str]
    sections: Sections
    outputs: Collection[Path]

    def read(self, item: TreeItem, parts: tuple[str, ...], zips: int) -> Submission:
        """The item as one hand-in, with the hand-ins that it holds if it is not one."""
        one = self._unopened(item, parts)
        with children(item) as inside:
            zips += not item.is_folder
            is_bomb = zips > 1 and sum(child.entry.size for child in inside) > MAX_BYTES
            found = [
                self._visit(child, (*parts, child.name), MAX_NESTING if is_bomb else zips)
                for child in self._wanted(inside)
            ]
            claims = [_manifest(child) for child in inside if child.name == MANIFEST]
        if claims and claims[0].lesson and not claims[0].lesson.isdigit():
            one.label = re.sub(rf"(^|-){re.escape(claims[0].lesson)}(-\d)?$", "", one.label)
        one.holds_logs = any(child.is_log for child in found)
        one.is_run = any("tfevents" in child.file for child in found)
        one.has_logs = any(child.has_logs for child in found)
        one.claims = claims or [claim for child in found for claim in child.claims] or one.claims
        one.inner = self.sections.opened(found)
        return one

    def _visit(self, item: TreeItem, parts: tuple[str, ...], zips: int) -> Submission:
        one = self._unopened(item, parts)
        is_zip = item.entry.kind == "file" and item.name.lower().endswith(".zip")
        fits = item.below is None or (zips < MAX_NESTING and item.entry.size <= MAX_BYTES)
        is_safe = len(parts) < MAX_DEPTH and item.name not in ("", "..")
        if (item.is_folder or (is_zip and fits)) and is_safe and not one.is_log:
            try:
                return self.read(item, parts, zips)
            except ZIP_ERRORS as error:
                blame_machine(error)  # or else marking says what is wrong with it
        one.has_logs |= is_zip
        return one

    def _unopened(self, item: TreeItem, parts: tuple[str, ...]) -> Submission:
        name, uploader = item.name, uploader_of(item.name)
        label = label_of(name, item.is_folder)
        is_log = not uploader and bool(
            "tfevents" in name or name in self.log_names or re.fullmatch(r"\d{1,2}\.\d{1,2}", name)
        )
        is_work = item.entry.kind != "file" or name.lower().endswith(_WORK_FILES)
        one = Submission(parts, [item.address], name, label, uploader, item.is_folder)
        one.is_log = one.has_logs = is_log
        one.is_work = is_work or bool(uploader)
        if label and not uploader and re.search(r"-lesson-\d", name):  # hand_in() wrote this name
            one.claims = [Claim(label)]
        return one

    def _wanted(self, items: list[TreeItem]) -> list[TreeItem]:
        """Without the instructor's own files and earlier grades."""
        tables = [item.name.removesuffix(".csv") for item in items if item.name.endswith(".csv")]
        ours = {stem + ending for stem in tables for ending in _OUR_ENDINGS}

        def is_wanted(item: TreeItem) -> bool:
            is_hidden = item.name.startswith(".") and item.name != ".."
            is_notes = not item.is_folder and item.name.lower().endswith(_INSTRUCTORS_FILES)
            is_output = item.name in ours or item.address.file in self.outputs
            return bool(uploader_of(item.name)) or not (is_hidden or is_notes or is_output)

        return list(filter(is_wanted, items))


def _manifest(item: TreeItem) -> Claim:
    try:
        with item.entry.open() as file:
            fields = json.loads(file.read(1 << 16)) if item.entry.kind == "file" else {}
        if fields["version"] > MANIFEST_VERSION:
            return Claim(problem="A newer tutor packed it, so its name was not read. Update tutor.")
        name, number, lesson = (str(fields.get(k) or "")[:200] for k in ("name", "id", "lesson"))
    except (*ZIP_ERRORS, TypeError, KeyError) as error:
        blame_machine(error)
        return Claim(problem=f"Its {MANIFEST} is damaged, so its name was not read.")
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        return Claim(name, number, lesson, datetime.fromisoformat(fields["time"]).timestamp())
    return Claim(name, number, lesson)
