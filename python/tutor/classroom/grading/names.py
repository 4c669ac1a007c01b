"""Whose work a file or folder is, from the name that Canvas, Moodle or a person gave it."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

# NAME_[LATE_]USER_FILE_upload.zip, or NAME_[LATE_]USER_text.html. NAME is the sortable name in
# lower case without spaces or commas. Anonymous grading has [LATE_]anon_CODE for NAME_USER.
_CANVAS = re.compile(r"(\w*?)_(?:LATE_|late_)?([1-9]\d{2,})_(?:[1-9]\d{2,}_.+|(?:text|link)\.html)")
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(anon_([A-Za-z0-9]{5}))_(?:\d+_.+|(?:text|link)\.html)")
# Full Name_PARTICIPANT_assignsubmission_file, as a folder or as the start of a file's name.
_MOODLE = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_.*")
_HAND_IN = re.compile(r"(.+)-lesson-\d+(?: ?\(\d+\)|-\d+)?")


class Owner(NamedTuple):
    name: str
    id: str = ""
    system: str = ""  # canvas or moodle


def owners(names: dict[str, bool]) -> dict[str, Owner]:
    """`names` says of each name whether it is a folder's."""
    found = {name: exported(name) for name in names}
    by_canvas = [owner for owner in found.values() if owner and owner.system == "canvas"]
    # cs_101_20270042_work.zip is a course's own scheme, which would make a class one student.
    is_scheme = len(by_canvas) == len(names) > 2 and len({o.name for o in by_canvas}) == 1
    is_scheme = is_scheme and sum(names[n] or n.lower().endswith(".zip") for n in names) > 1
    return {
        name: owner if owner and not is_scheme else _plain(name, names[name])
        for name, owner in found.items()
    }


def exported(name: str) -> Owner | None:
    if found := _MOODLE.fullmatch(name):
        return Owner(found[1], found[2] or "", "moodle")
    if found := _CANVAS_ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
        return Owner(found[1] or found[2], found[2], "canvas")
    return None


def _plain(name: str, is_folder: bool) -> Owner:
    stem = name if is_folder else PurePosixPath(name).stem.removesuffix(".tar")
    found = _HAND_IN.fullmatch(stem)
    return Owner(found[1] if found else stem)
