"""Whom on the roster a file's name, or a name that a student typed, points to."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from tutor.classroom.grading.names import is_filler, key, words
from tutor.classroom.grading.roster import Roster, Student

BY_SYSTEM, BY_ID, BY_NAME = range(3)  # an earlier kind of clue beats a later one


@dataclass
class Clue:
    students: list[Student] = field(default_factory=list)
    is_sure: bool = False  # that it is all of them; otherwise it may be one of them
    rank: int = BY_NAME
    what: str = "its name"
    doubt: str = ""
    is_group: bool = False


def read_label(text: str, roster: Roster, filler: Collection[str] = ()) -> Clue:
    """Looks for whole ids and whole names among its words, and accounts for the other words."""
    parts = words(text)[:24]
    spans = {}
    for start in range(len(parts)):
        for end in range(start + 1, len(parts) + 1):
            k = key(parts[start:end])
            is_weak = all(is_filler(w) or re.fullmatch(r"\d{1,3}", w) for w in parts[start:end])
            is_known = k in roster.by_id or k in roster.by_name or k in roster.by_group
            if is_known and (end - start == len(parts) or not is_weak):
                spans[range(start, end)] = k
    keys = [k for span, k in spans.items() if not any(set(span) < set(other) for other in spans)]
    rest = [w for at, w in enumerate(parts) if not any(at in span for span in spans)]
    unexplained = [word for word in rest if not (word.isdigit() or is_filler(word, filler))]
    ids, names, groups = (
        [index[k] for k in keys if k in index]
        for index in (roster.by_id, roster.by_name, roster.by_group)
    )
    if ids:
        is_firm = any(k in roster.by_id and re.fullmatch(r"(?=.*\d).{5,}", k) for k in keys)
        clue = _of([_narrowed(found, names) for found in ids], is_firm or not unexplained)
        clue.rank, clue.what = BY_ID, "the id in its name"
        named = names + [roster.by_word[word] for word in unexplained if word in roster.by_word]
        if others := next((found for found in named if not set(found) & set(clue.students)), None):
            clue.doubt = f"Its name also fits {others[0].label}."
        return clue
    if names:
        spelled = [[one for one in found if one.name == text] or found for found in names]
        clue = _of(spelled, not unexplained)
        numbers = [word for word in rest if len(word) > 3 and not re.fullmatch(r"20\d\d", word)]
        clue.is_sure &= not any(has_other_id(s, n) for s in clue.students for n in numbers)
        return clue
    if len(groups) == 1:
        return Clue(groups[0], not unexplained, BY_NAME, "its group's name", is_group=True)
    return Clue()


def has_other_id(student: Student, number: str) -> bool:
    """Whether the student has an id of the same form as this one, and not this one."""

    def form(text: str) -> str:
        return re.sub(r"\d", "0", text)

    return key(number) not in student.ids and form(key(number)) in map(form, student.ids)


def _narrowed(found: list[Student], others: list[list[Student]]) -> list[Student]:
    return [one for one in found if any(one in other for other in others)] or found


def _of(found: list[list[Student]], is_explained: bool) -> Clue:
    students = list(dict.fromkeys(one for candidates in found for one in candidates))
    clue = Clue(students, is_explained and all(len(candidates) == 1 for candidates in found))
    if clue.is_sure and len(students) > 1:
        clue.doubt = "It names several students. If they worked together, write them all."
    return clue
