"""The zip of feedback pages that Canvas or Moodle hands back. None may reach a wrong reader."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from tutor.classroom.grading.combine import Grade
from tutor.classroom.grading.gradebook import Gradebook
from tutor.classroom.grading.hand_ins import Account
from tutor.classroom.grading.students import key

_COMMENT = b"tutor grade feedback"
Page = Callable[[Grade, bool], str]  # takes the grade, and whether the page must name nobody


def feedback_zip(book: Gradebook, grades: list[Grade], page: Page) -> tuple[bytes, list[Grade]]:
    """The zip, and the grades of those whom it cannot reach."""
    by_group = book.system == "Moodle" and (book.has_groups or _has_only_groups(book, grades))
    readers = defaultdict(list)
    for grade in grades:
        if grade.matches and grade.is_matched:
            is_canvas = book.system == "Canvas"
            readers[_canvas_name(grade) if is_canvas else _moodle_name(grade, by_group)].append(
                grade
            )
    files, missed = {}, readers.pop("", [])
    for name, group in readers.items():
        names_nobody = by_group or name.startswith("anon_") or _is_shared(group[0])
        pages = {page(grade, names_nobody).encode() for grade in group}
        if len(pages) > 1 or any(grade.is_in_doubt for grade in group):
            missed += group  # all members see a group's page, so it cannot hold one member's marks
        else:
            (text,) = pages
            files[name] = _zipped({"feedback.html": text}) if name.endswith(".zip") else text
    return _zipped(files), missed


def is_feedback_zip(path: Path) -> bool:
    return path.read_bytes().endswith(_COMMENT)


def _is_shared(grade: Grade) -> bool:
    return any(len(match.students) > 1 for match in grade.matches)


def _moodle_entries(grade: Grade) -> set[Account]:
    accounts = (match.hand_in.account for match in grade.matches)
    return {Account("Moodle", a.name, a.id) for a in accounts if a and a.system == "Moodle"}


def _has_only_groups(book: Gradebook, grades: list[Grade]) -> bool:
    """The worksheet's word for a group may be unknown. Then no entry is a participant's own."""
    names = {name for one in book.students.values() for name in one.names}
    entries = [entry for grade in grades for entry in _moodle_entries(grade)]
    hidden = {key(one.name) for one in book.students.values() if not one.names}
    own = [e for e in entries if key(e.name) in names or key(f"{e.name} {e.id}") in hidden]
    return bool(entries) and not own


def _canvas_name(grade: Grade) -> str:
    """Canvas wants the ids of the user and of one of their uploads, as a name's first numbers."""
    for match in sorted(grade.matches, key=lambda match: -len(match.students)):
        account = match.hand_in.account
        if not (account and account.order):
            continue
        if account.system == "anonymous Canvas":
            start = account.name
        elif account.id in [student.accounts.get(account.system) for student in match.students]:
            name = account.name.replace("_", "")
            start = f"student{name}" if name.isdigit() or name in ("", "anon") else name
            start += f"_{account.id}"
        else:
            continue  # another student uploaded it, and would get the page
        # Canvas gives the file the upload's name, so beside lesson-3.zip only a zip will open.
        ending = "zip" if account.upload.lower().endswith(".zip") else "html"
        return f"{start}_{account.order}_feedback.{ending}"
    return ""


def _moodle_name(grade: Grade, by_group: bool) -> str:
    """In a group assignment, Moodle reads the number as a group's. Only the download has those."""
    name, number = grade.student.name, grade.student.accounts.get("Moodle")
    if by_group:
        entries = [entry for entry in _moodle_entries(grade) if _is_of(grade.student.team, entry)]
        name, number = entries[0][1:3] if len(entries) == 1 else ("", "")
    name = re.sub(r'[\x00-\x1f_<>:"/\\|?*]', " ", name).strip(" .~") or "student"
    return f"{name}_{number}_assignsubmission_file/feedback.html" if number else ""


def _is_of(team: str, entry: Account) -> bool:
    """An older Moodle has an entry for each member, called GROUP-MEMBER."""
    return not team or key(team) == key(entry.name) or entry.name.startswith(f"{team}-")


def _zipped(files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = _COMMENT
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
