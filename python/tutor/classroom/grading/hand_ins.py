"""A hand-in, with all that it says about whose it is, and the answer to that question."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tutor.classroom.grading.names import Uploader
from tutor.classroom.grading.roster import Student
from tutor.classroom.grading.tree import Address

NAMELESS = "Nothing says whose it is."


class Claim(NamedTuple):
    """What the student told `hand_in()`."""

    name: str = ""
    id: str = ""
    lesson: str = ""  # hand_in() ends the zip's name with it
    time: float = 0
    problem: str = ""


@dataclass(eq=False)
class Submission:
    parts: tuple[str, ...]  # its path in the class
    addresses: list[Address]
    file: str
    label: str  # the file's name, without what is surely no part of a person's
    uploader: Uploader | None
    is_folder: bool
    claims: list[Claim] = field(default_factory=list)
    more_files: list[str] = field(default_factory=list)  # uploaded together with `file`
    inner: list["Submission"] = field(default_factory=list)
    is_work: bool = True  # False for a PDF or the like, which makes nobody a student
    is_log: bool = False  # it is named as a part of a log is
    is_run: bool = False  # event files lie directly in it
    holds_logs: bool = False  # directly
    has_logs: bool = False  # at any depth
    may_be_several: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)


@dataclass
class Match:
    submission: Submission
    students: list[Student]  # several for a group; none if it is asked about or left out
    why: str
    question: str = ""  # for the instructor
    maybe: list[Student] = field(default_factory=list)  # whose grades wait for the answer

    @property
    def is_marked(self) -> bool:
        return bool(self.students or self.question)
