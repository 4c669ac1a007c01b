"""A hand-in, and all that its name and its manifest say about whose it is."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from tutor.classroom.grading.tree import Address, Parts
from tutor.classroom.hand_in_format import MANIFEST, MANIFEST_VERSION
from tutor.errors import TutorError
from tutor.text import printable

_CANVAS_FILE = r"(?:(?P<order>[1-9]\d*)_(?P<upload>.+)|(?:text|link)\.html)"
_SYSTEMS = {
    "Moodle": r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<upload>.*)",
    "Blackboard": r"[^_]+_(?P<id>.+?)_attempt_(?P<order>\d{4}(-\d\d){5})(_(?P<upload>.+)|\.txt)",
    "anonymous Canvas": r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))_" + _CANVAS_FILE,
    "Canvas": r"(?P<name>[^\s,.-]*?)_(?P<late>LATE_|late_)?(?P<id>[1-9]\d*)_" + _CANVAS_FILE,
}
_EXTENSION = re.compile(r"(?i)(?<=.)(\.tar)?\.(?:[a-z]{1,5}|7z|bz2)$")
_SECOND_DOWNLOAD = re.compile(r"(?: ?\(\d{1,2}\))+$")  # a browser makes x (1) of another x
_PLACEHOLDERS = {"{id}": "(?P<id>[^/]+?)", "{name}": "(?P<name>[^/]+?)", "*": "[^/]*?"}


class Account(NamedTuple):
    """Who a course system says handed a file in."""

    system: str
    name: str = ""
    id: str = ""  # for Blackboard, what follows the first _ may still hold a part of the title
    order: str = ""  # it grows with each upload: Canvas's attachment id, or Blackboard's time
    upload: str = ""  # what the student called the file
    late: str = ""


class Declared(NamedTuple):
    """What the student told `hand_in()`, or what the instructor's pattern finds."""

    name: str = ""
    id: str = ""
    source: str = "given to hand_in()"
    assignment: str = ""  # hand_in() ends the zip's name with it
    time: float = 0
    problem: str = ""


@dataclass(eq=False)
class HandIn:
    parts: Parts  # its path in the class
    address: Address
    label: str = ""  # its name, without the endings that programs add
    digest: str = ""  # of its content and its account
    account: Account | None = None
    declared: list[Declared] = field(default_factory=list)
    inner_labels: list[str] = field(default_factory=list)  # of what lies directly in it
    event_files: list[Parts] = field(default_factory=list)
    saved: dict[str, float] = field(default_factory=lambda: {"": 0.0})  # times, by inner zip
    is_folder: bool = False
    is_work: bool = True  # False for a PDF or the like
    is_stray: bool = False  # it lies beside hand-ins in a section, and is none by what it is
    has_exercise_twice: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def order(self) -> int:
        """Among an account's uploads, or 0 if the course system gives none."""
        return int(self.account.order.replace("-", "") or 0) if self.account else 0


def account_in(name: str) -> Account | None:
    for system, pattern in _SYSTEMS.items():
        if found := re.fullmatch(pattern, name):
            return Account(system, **found.groupdict(""))
    return None


def stem_of(name: str, is_folder: bool) -> str:
    """`x-lesson-3 (1).zip` gives `x-lesson-3`."""
    return _SECOND_DOWNLOAD.sub("", name if is_folder else _EXTENSION.sub("", name)).strip()


def label_of(stem: str, assignments: Iterable[str]) -> str:
    """`x-lesson-3` gives `x`. So does `x-lesson-3-1`, which Canvas makes of a second upload."""
    own = [re.escape(name) for name in assignments if name and not name.isdigit()]
    endings = "|".join([r"lesson-\d+", *own])
    return re.sub(rf"(?i)(?:^|[-_])(?:{endings})(?:[- ]\d)?$", "", stem).strip()


def read_manifest(text: bytes) -> Declared:
    try:
        fields = json.loads(text)
        if fields["version"] > MANIFEST_VERSION:
            return Declared(
                problem="A newer tutor packed it, so its name was not read. Update tutor."
            )
        name, number, lesson = (str(fields.get(k) or "")[:200] for k in ("name", "id", "lesson"))
        time = datetime.fromisoformat(fields["time"]).timestamp() if "time" in fields else 0
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        return Declared(problem=f"Its {MANIFEST} is damaged, so its name was not read.")
    return Declared(name, number, assignment=lesson, time=time)


class Pattern:
    """The instructor's own scheme for names, such as `cs101_{id}_*` or `*/{name}`."""

    def __init__(self, text: str) -> None:
        pieces = re.split(r"(\{[^{}]*\}|\*)", text)
        fields = [piece for piece in pieces[1::2] if piece != "*"]
        if sorted(fields) not in (["{id}"], ["{name}"], ["{id}", "{name}"]) or text.count("*") > 3:
            raise TutorError(
                printable(f"Cannot use the pattern '{text}'. Write {{id}}, {{name}} or both, once ")
                + "each, and at most three * for any other text, as in 'cs101_{id}_*'."
            )
        self._depth = text.count("/") + 1
        regex = "".join(_PLACEHOLDERS.get(piece) or re.escape(piece) for piece in pieces)
        self._regex = re.compile(regex, re.IGNORECASE)

    def read(self, parts: Parts, stem: str) -> Declared | None:
        """The file's ending may be left out of the pattern."""
        for name in (stem, parts[-1]):
            path = "/".join([*parts[-self._depth : -1], name])
            if found := self._regex.fullmatch(path):
                read = found.groupdict()
                return Declared(read.get("name", ""), read.get("id", ""), "in your pattern")
        return None
