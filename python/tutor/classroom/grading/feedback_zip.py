"""The zip of feedback pages that Canvas or Moodle hands back to the students."""

import io
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from tutor.classroom.grading.rows import Row

_COMMENT = b"tutor grade feedback"
Page = Callable[[Row, bool], str]  # takes the row, and whether a whole group will see the page


def feedback_zip(system: str, rows: list[Row], page: Page) -> tuple[bytes, list[Row]]:
    """The zip, and the rows of those whom it cannot reach."""
    files: dict[str, bytes] = {}
    missed = []
    for row in (row for row in rows if row.attempts and row.is_matched and not row.is_in_doubt):
        found = _for_canvas(row, page) if system == "Canvas" else _for_moodle(row, page)
        if found:
            files.setdefault(*found)
        else:
            missed.append(row)
    return _zipped(files), missed


def is_feedback_zip(path: Path) -> bool:
    return path.read_bytes().endswith(_COMMENT)


def _for_canvas(row: Row, page: Page) -> tuple[str, bytes] | None:
    """Canvas wants the ids of the user and of one of their uploads."""
    for match, _ in row.attempts:
        who = match.submission.uploader
        if not (who and who.attachment and who.system.endswith("Canvas")):
            continue
        if who.system == "Canvas" and who.id not in [
            s.numbers.get("Canvas") for s in match.students
        ]:
            continue  # another student uploaded it, and would get the page
        is_shared = len(match.students) > 1 or who.system != "Canvas"  # or its reader is unknown
        start = who.name if who.system != "Canvas" else f"{_plain(who.name)}_{who.id}"
        name, text = f"{start}_{who.attachment}_feedback", page(row, is_shared).encode()
        # Canvas gives the file the upload's name, so beside lesson-3.zip only a zip will open.
        if who.upload.lower().endswith(".zip"):
            return f"{name}.zip", _zipped({"feedback.html": text})
        return f"{name}.html", text
    return None


def _for_moodle(row: Row, page: Page) -> tuple[str, bytes] | None:
    if not (number := row.student.numbers.get("Moodle")):
        return None
    name = re.sub(r'[\x00-\x1f_<>:"/\\|?*]', " ", row.student.name).strip(" .~") or "student"
    return f"{name}_{number}_assignsubmission_file/feedback.html", page(row, False).encode()


def _plain(name: str) -> str:
    """Canvas takes the first two numbers in a name for the ids."""
    name = name.replace("_", "")
    return f"student{name}" if name.isdigit() or name in ("", "anon") else name


def _zipped(files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.comment = _COMMENT
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
