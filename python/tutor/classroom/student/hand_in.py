"""Make the zip that a student hands in."""

import json
import os
import re
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tutor.arguments import PathLike, one_flag, one_path, one_text
from tutor.classroom.answers import SUFFIXES, answers_in
from tutor.classroom.hand_in_format import MANIFEST, MANIFEST_VERSION
from tutor.classroom.rubric.reading import Rubric, lesson_number, load_rubric
from tutor.classroom.rubric.result import ExerciseResult
from tutor.classroom.student import packing
from tutor.classroom.student.attempt import is_running, recover
from tutor.classroom.user_files import storable
from tutor.disk import explaining_a_full_disk
from tutor.errors import TutorError
from tutor.locales import current_locale, say
from tutor.logs.zips import unpack, zip_sources
from tutor.text import printable
from tutor.views.files import check_output, replacing


@dataclass(frozen=True, repr=False)
class HandIn:
    """The zip that `hand_in()` made, or None if there was no work yet, and what passes in it."""

    path: Path | None
    passed: dict[str, bool]
    kept: list[str] = field(default_factory=list)  # exercises taken from the earlier zip
    notebook: str | None = None  # the name of the one in the zip
    notes: list[str] = field(default_factory=list)

    @property
    def _lines(self) -> list[str]:
        lines = []
        if passed := [name for name in self.passed if self.passed[name]]:
            lines.append(say("Passed: {exercises}", exercises=", ".join(passed)))
        if failed := [name for name in self.passed if not self.passed[name]]:
            lines.append(say("Not passed yet: {exercises}", exercises=", ".join(failed)))
        return [printable(line) for line in lines + self.notes]

    def __repr__(self) -> str:
        if self.path is None:
            return say("There is nothing to hand in yet: no exercise has written its log.")
        heading = say("Hand in this file: {file}", file=printable(str(self.path)))
        return "\n".join([heading, *self._lines])

    def _repr_html_(self) -> str:
        if self.path is None:
            return f"<p>{self!r}</p>"
        lines = [say("It is saved as {path}", path=printable(str(self.path))), *self._lines]
        name = escape(printable(self.path.name))
        # Jupyter turns an address that is relative to the notebook into its own, on a hub too.
        running = Path(os.getenv("JPY_SESSION_NAME", ""))
        start = running.parent if running.is_absolute() else Path.cwd()
        if start.anchor == self.path.anchor and "google.colab" not in sys.modules:
            address = quote(os.fsencode(Path(os.path.relpath(self.path, start)).as_posix()))
            words = say("Download {file}", file=name)
            name = f'<a href="{address}" download="{name}"><u>{words}</u></a>'
        heading = say("Hand in this file: {file}", file=name)
        return f"<p><b>{heading}</b><br>{'<br>'.join(map(escape, lines))}</p>"


@explaining_a_full_disk()
def hand_in(
    lesson: int | None = None,
    *,
    name: str | None = None,
    id: str | None = None,
    log_dir: PathLike = "logs",
    rubric: PathLike | None = None,
    notebook: PathLike | None = None,
    force: bool = False,
) -> HandIn:
    """Zip a lesson's exercises to hand in: `hand_in(3)` packs `logs/3.1`, `logs/3.2` and so on.

    It writes `lesson-3.zip` beside `log_dir`, or `NAME-lesson-3.zip`. If an exercise did better
    in the earlier zip than it does now, its earlier log is kept, and the result says so.

    Args:
        lesson: The lesson's number. An assignment needs only `rubric`.
        name: Your name, as your instructor's list has it.
        id: Your student number or user name.
        log_dir: The folder that holds the exercises' folders.
        rubric: The rubric file, for an assignment or a lesson that has its own.
        notebook: The notebook to pack. The default is the one that checks these exercises.
        force: Replace the zip with today's logs, whatever it holds.
    """
    if lesson is None and rubric is None:
        raise TutorError(say("Say which lesson to hand in, as in hand_in(3)."))
    rules = load_rubric(lesson, rubric)
    label = Path(rules.file).stem if lesson is None else str(lesson_number(lesson))
    who = {
        key: one_text(value, key).strip() or None if value is not None else None
        for key, value in (("name", name), ("id", id))
    }
    root = Path(os.path.abspath(one_path(log_dir, "log_dir")))
    if not root.is_dir() and log_dir != "logs":
        raise TutorError(
            say("There is no folder {path}. Name the one of your logs.", path=printable(str(root)))
        )
    for exercise in rules.exercises.values():
        _make_ready(packing.folder_of(exercise, root))
    nameless = root.parent / storable(f"{'' if lesson is None else 'lesson-'}{label}.zip")
    prefix = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", who["name"] or who["id"] or "")[:60]
    path = nameless.with_name(storable(f"{prefix}-") + nameless.name) if prefix else nameless
    earlier = None if one_flag(force, "force") else path if path.exists() else nameless
    manifest = {"version": MANIFEST_VERSION, **who, "lesson": label, "title": rules.title}
    with tempfile.TemporaryDirectory() as scratch:
        if earlier and packing.is_hand_in(earlier):
            _unpack(earlier, Path(scratch, "before"))
        book = _notebook(rules, notebook, root, Path(scratch, "before"))
        result = _pack(rules, root, Path(scratch), book, path, manifest, force)
    if result.path and "google.colab" in sys.modules:
        from google.colab import files

        files.download(str(result.path))
    return result


def _make_ready(folder: Path) -> None:
    recover(folder)
    if is_running(folder):
        raise TutorError(
            say(
                "A cell is still writing the log of {exercise}. "
                "Wait until it ends, or stop it. Then hand in again.",
                exercise=printable(folder.name),
            )
        )


def _notebook(rules: Rubric, named: PathLike | None, root: Path, before: Path) -> Path | None:
    if named is None:
        name = Path(rules.file).name
        here = packing.find_notebook(rules, [root.parent, Path.cwd()], name)
        return here or packing.find_notebook(rules, [before], name)
    path = one_path(named, "notebook")
    if path.suffix.lower() not in SUFFIXES or not answers_in(path):
        raise TutorError(
            say(
                "'{path}' is not a saved .ipynb or .qmd notebook with exercises. Check its name.",
                path=printable(str(path)),
            )
        )
    return path


def _pack(
    rules: Rubric,
    root: Path,
    scratch: Path,
    notebook: Path | None,
    path: Path,
    manifest: dict[str, Any],
    force: bool,
) -> HandIn:
    earlier_root = scratch / "before" / root.name
    results, before = (packing.results_in(rules, place) for place in (root, earlier_root))
    files, kept = packing.choose_logs(rules, root, results, earlier_root, before)
    by_hand = any(exercise.by_hand for exercise in rules.exercises.values())
    if not files and not (by_hand and notebook):
        return HandIn(None, {name: False for name, r in results.items() if r.is_judged})
    packing.check_size(files)
    with _advising_on_failure(path):
        check_output(path, packing.is_hand_in, force=force)
    manifest = manifest | {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "exercises": list(rules.exercises),
        "notebooks": [notebook.name] if notebook else [],
    }
    with (
        _advising_on_failure(path),
        replacing(path, binary=True) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.comment = packing.MARK
        for name, source in sorted(files.items()):
            archive.write(source, name)
        if notebook:
            archive.writestr(notebook.name, packing.without_outputs(notebook))
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    if kept:
        _unpack(path, scratch / "after")
        results = packing.results_in(rules, scratch / "after" / root.name)
    notes = list(_notes(results, before, kept))
    today = [file for file in files.values() if file.is_relative_to(root)]
    notes.append(_about(notebook, today, scratch))
    passed = {name: result.passed for name, result in results.items() if result.is_judged}
    return HandIn(path, passed, kept, notebook.name if notebook else None, notes)


@contextmanager
def _advising_on_failure(path: Path) -> Iterator[None]:
    """Why a write failed is told in English, so a translated session gets the steps first."""
    try:
        yield
    except TutorError as error:
        if current_locale() is None:
            raise
        advice = say(
            "{file} could not be written. If a file or a folder has that name, rename it. "
            "Check that the disk has room, and that you may write there. The reason, in English:",
            file=printable(path.name),
        )
        raise TutorError(f"{advice}\n{error}") from None


def _notes(
    results: dict[str, ExerciseResult], before: dict[str, ExerciseResult], kept: list[str]
) -> Iterator[str]:
    if kept:
        yield say(
            "Kept from your earlier hand-in: {exercises}. Those logs did better than the "
            "ones in your folder now. To hand in the new ones, use the option force.",
            exercises=", ".join(kept),
        )
    if lost := [name for name in results if before[name].passed and not results[name].passed]:
        yield say(
            "Passed in your earlier hand-in, but not in this one: {exercises}.",
            exercises=", ".join(lost),
        )
    if by_hand := [name for name, result in results.items() if not result.is_judged]:
        yield say("Your instructor will mark: {exercises}", exercises=", ".join(by_hand))
    if any(result.withheld is not None for result in results.values()):
        yield say("Your instructor has more checks, which may change your marks.")


def _about(notebook: Path | None, logs: list[Path], scratch: Path) -> str:
    if notebook is None:
        return say("Your notebook was not found. Hand it in beside the zip.")
    if notebook.is_relative_to(scratch):
        return say(
            "Your notebook was not found, so the zip keeps the earlier one. "
            "Hand it in beside the zip."
        )
    saved = notebook.stat().st_mtime
    facts = {"notebook": notebook.name, "time": f"{datetime.fromtimestamp(saved):%H:%M:%S}"}
    if any(file.stat().st_mtime > saved for file in logs):
        return say(
            "It holds {notebook} as saved at {time}, before your last run. "
            "Save the notebook, then run hand_in again.",
            **facts,
        )
    return say("It holds {notebook} as saved at {time}.", **facts)


def _unpack(path: Path, folder: Path) -> None:
    fix = say("It is your earlier hand-in. Rename it, and try again.")
    with zip_sources(str(path), everything=True, whole_names=True, fix=fix) as sources:
        unpack(sources, folder)
