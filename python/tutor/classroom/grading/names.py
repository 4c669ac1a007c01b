"""What a name is made of, and what a course system wrote into a file's name."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

# Words that people put into a file's name, and that are nobody's name.
SECTION_WORDS = {
    *("submissions", "section", "sec", "class", "course", "week", "late", "export", "download"),
    *("downloads", "students", "email", "emails", "emailed", "canvas", "moodle", "blackboard"),
}
_WORK_WORDS = {
    *("lesson", "lab", "hw", "homework", "assignment", "exercise", "submission", "work", "project"),
    *("log", "logs", "mnist", "tmp", "python", "r", "tutor", "files", "archive", "desktop", "and"),
    *("fix", "fixed", "final", "new", "old", "corrected", "updated", "resubmit", "resubmission"),
    *("v", "version", "try", "attempt", "run", "runs", "first", "second", "copy", "backup", "of"),
}
_EXTENSION = re.compile(r"(?i)(?<=.)(\.tar)?\.(?:[a-z]{1,5}|7z|bz2)$")
_COPY = re.compile(
    r"(?i)(?: ?\(\d+\)|(?: - | )(?:copy|kopie|copia|copie|cópia|копия|복사본|副本|コピー)"
    r"(?: \d+)?)+$"
)
_LESSON = re.compile(r"(?i)(?:^|[-_ ])lesson-\d+(?:[- ]\d+)?$")
_PLAIN_LETTERS = str.maketrans("łøđı", "lodi")

# NAME_[LATE_]USER_ATTACHMENT_FILE, or NAME_[LATE_]USER_text.html. NAME has no spaces or commas.
_CANVAS = re.compile(
    r"(?P<name>[^\s,.-]*?)_(?:LATE_|late_)?(?P<id>[1-9]\d*)_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<upload>.+)|(?:text|link)\.html)"
)
_SYSTEMS = [
    ("Moodle", re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_.*")),
    ("Blackboard", re.compile(r"(?P<id>.+_.+?)_attempt_(?P<stamp>\d{4}(?:-\d\d){5}).*")),
    (
        "anonymous Canvas",
        re.compile(
            r"(?:LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5}))_"
            r"(?:(?P<attachment>\d+)_(?P<upload>.+)|(?:text|link)\.html)"
        ),
    ),
    ("Canvas", _CANVAS),
]


class Uploader(NamedTuple):
    """Who a course system says handed a file in."""

    system: str
    name: str = ""
    id: str = ""  # for Blackboard, ASSIGNMENT_USERNAME: either part may hold underscores
    attachment: str = ""
    upload: str = ""  # what the student called the file
    stamp: str = ""


def uploader_of(file: str) -> Uploader | None:
    for system, pattern in _SYSTEMS:
        if found := pattern.fullmatch(file):
            one = Uploader(system, **found.groupdict(""))
            is_plain = system == "Canvas" and one.name and not core(one.name)  # lab_3_2027_x.zip
            return None if is_plain else one
    return None


def label_of(file: str, is_folder: bool) -> str:
    """`x-lesson-3 (1).zip` gives `x`."""
    return _LESSON.sub("", _COPY.sub("", file if is_folder else _EXTENSION.sub("", file))).strip()


def words(text: str) -> list[str]:
    """Without case, accents and punctuation. The vowel signs of Indian scripts and Thai stay."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters)
    return re.findall(r"\d{5,}|(?:(?!\d{5})[!-~])+|[^ -~]+", spaced.translate(_PLAIN_LETTERS))


def key(text: str | Iterable[str]) -> str:
    """What is left of a name or an id, whichever system or person spelled it."""
    spaced = " ".join(words(text) if isinstance(text, str) else text)
    joined = re.sub(r"(?<=\d) (?=\d)", ".", spaced).replace(" ", "")
    return (joined.lstrip("0") or "0") if joined.isdigit() else joined  # Excel drops zeros


def name_keys(name: str) -> set[str]:
    """Canvas puts the family name first, and Moodle last."""
    parts = words(name)[:10]
    return {key(parts[start:] + parts[:start]) for start in range(len(parts))}


def is_filler(word: str, more: Collection[str] = ()) -> bool:
    stem = word.rstrip("0123456789") if word != "v" else ""  # v2 is a version, and V an initial
    return word in more or stem in _WORK_WORDS or stem in SECTION_WORDS


def core(label: str, more: Collection[str] = ()) -> list[str]:
    """The words that may be a name: `lab 3 x fixed` gives `x`."""
    parts = words(label)
    return [
        word
        for before, word in zip(["", *parts], parts, strict=False)
        if not is_filler(word, more)
        and not (word.isdigit() and len(word) < 3 and is_filler(before, more))
    ]
