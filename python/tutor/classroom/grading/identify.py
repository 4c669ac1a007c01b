"""Say whose a hand-in is. The answer depends on that hand-in and the roster, and on nothing else.

The first of these that fits counts: the instructor's correction (see corrections.py), the course
system's account, an id, a whole name that only one student has. Otherwise the instructor is asked.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from tutor.classroom.grading.hand_ins import Account, HandIn
from tutor.classroom.grading.students import Roster, Student, key, name_keys
from tutor.text import listing

SEVERAL = "several"  # the instructor's word for a section
CORRECTED = "your correction"
_BY_ID = "an id"
_NAMELESS = "Nothing says whose it is."
_TWICE = f"It holds an exercise twice. If that is several students' work, write '{SEVERAL}' for it."


@dataclass(eq=False)
class Match:
    hand_in: HandIn
    students: list[Student]  # several for a group; none if it is asked about or left out
    reason: str
    question: str = ""  # for the instructor
    suggestion: list[Student] = field(default_factory=list)  # their grades wait for the answer

    @property
    def is_left_out(self) -> bool:
        return not (self.students or self.question)


class Clue(NamedTuple):
    """One thing that a hand-in says, and everyone whom that fits."""

    fits: list[Student]
    reason: str = ""


def identify(hand_in: HandIn, roster: Roster | None) -> Match:
    match = _on_roster(hand_in, roster) if roster else _without_roster(hand_in)
    doubts = [match.question, *(declared.problem for declared in hand_in.declared)]
    if hand_in.has_exercise_twice and not hand_in.account and (match.question or not roster):
        doubts.append(_TWICE)
    match.question = " ".join(dict.fromkeys(filter(None, doubts)))
    return match


def is_on_roster(label: str, is_folder: bool, roster: Roster | None) -> bool:
    """A folder with a group's name may as well be a section."""
    if roster is None:
        return False
    is_group = roster.in_group(label) and not is_folder
    return bool(_ids_in(label, roster) or roster.with_name(label) or is_group)


def _on_roster(hand_in: HandIn, roster: Roster) -> Match:
    ids, names = _declared_clues(hand_in, roster)
    account, label = hand_in.account, hand_in.label
    if account and (match := _by_account(hand_in, account, roster)):
        others = _contradicting(match.students, ids + names)
        if others and not match.question:  # the account is sure all the same
            match.question = f"It also names {others[0].label}."
        return match
    ids += _ids_in(label, roster)
    names.append(Clue(roster.with_name(account.name if account else label), "its name"))
    # These give it to nobody, but they can speak against a match.
    mentions = [*roster.names_in(label), *map(roster.called, hand_in.inner_labels)]
    clues = [clue for clue in [*ids, *names, *map(Clue, mentions)] if clue.fits]
    return (
        _by_id(hand_in, ids, clues, roster)
        or _by_name(hand_in, names, clues, roster)
        or _unmatched(hand_in, roster, clues, [clue for clue in ids + names if clue.fits])
    )


def _by_id(hand_in: HandIn, ids: list[Clue], clues: list[Clue], roster: Roster) -> Match | None:
    """An id beats a name. But it may be mistyped, so in doubt the gradebook waits."""
    sure = [clue for clue in ids if len(clue.fits) == 1]
    if len(_everyone(sure)) > 1:
        return _ask(hand_in, "It has the ids of several students.", _everyone(clues))
    if not sure:
        return None
    doubt = _doubt(hand_in, sure[0].fits[0], clues, roster)
    return Match(hand_in, sure[0].fits, sure[0].reason, doubt, _everyone(clues) if doubt else [])


def _by_name(hand_in: HandIn, names: list[Clue], clues: list[Clue], roster: Roster) -> Match | None:
    """A name counts only if nothing speaks against it."""
    clue = next((clue for clue in names if len(clue.fits) == 1), None)
    if clue is None:
        return None
    (student,) = clue.fits
    if doubt := _doubt(hand_in, student, clues, roster):
        return _ask(hand_in, doubt, _everyone(clues))
    for declared in hand_in.declared:
        if student.has_another_id(declared.id):
            return _ask(hand_in, f"Its id {declared.id} is not that student's.", [student])
    return Match(hand_in, [student], clue.reason)


def _unmatched(hand_in: HandIn, roster: Roster, clues: list[Clue], whole: list[Clue]) -> Match:
    """No id and no whole name is one student's. `whole` are those that several students have."""
    if whole:
        return _ask(hand_in, "It fits several students.", _everyone(whole))
    if not hand_in.is_work:
        return _left_out(hand_in)
    account = hand_in.account
    texts = [declared.name for declared in hand_in.declared if declared.name]
    texts.append(account.name if account else hand_in.label)
    if group := next(filter(None, map(roster.in_group, texts)), None):
        if hand_in.is_folder or hand_in.has_exercise_twice or clues:
            return _ask(hand_in, "It has a group's name, but may not be all its members'.", group)
        return Match(hand_in, group, "its group's name")
    near = _everyone(clues) or [student for text in texts for student in roster.near(text)]
    near += roster.with_id(account.id) if account else []
    is_named = any(texts) or account or any(declared.id for declared in hand_in.declared)
    return _ask(hand_in, "Not on the roster." if is_named else _NAMELESS, near)


def _by_account(hand_in: HandIn, account: Account, roster: Roster) -> Match | None:
    """None if the account does not settle it."""
    system = account.system
    if system == "Blackboard":
        pieces = account.id.split("_")
        logins = ("_".join(pieces[start:]) for start in range(len(pieces)))
        fits = next(filter(None, map(roster.called, logins)), [])
        return Match(hand_in, fits, "its Blackboard user name") if len(fits) == 1 else None
    numbered = roster.with_account(system, account.id)
    named, group = roster.with_name(account.name), roster.in_group(account.name)
    # Canvas files a group's work under one member's id, and Moodle under the group's own.
    if group and not named and (system == "Moodle" or set(numbered) <= set(group)):
        return Match(hand_in, group, f"its {system} group")
    if numbered and numbered[0].is_called(account.name):
        return Match(hand_in, numbered[:1], f"its {system} id")
    if numbered:
        doubt = f"{system} calls it {account.name}. If that is a group, name all its members."
        if system == "Moodle":
            return _ask(hand_in, doubt, numbered + named)
        return Match(hand_in, numbered[:1], f"its {system} id", doubt, numbered + named)
    fits = [one for one in named if not (account.id and system in one.accounts)]
    if named and not fits:
        return _ask(hand_in, f"Its {system} id {account.id} is not on the roster.", named)
    fits = [one for one in fits if key(account.id) in one.ids] or fits
    return Match(hand_in, fits, f"its {system} name") if len(fits) == 1 else None


def _declared_clues(hand_in: HandIn, roster: Roster) -> tuple[list[Clue], list[Clue]]:
    """The ids and the names. A student may have typed either into the place of the other."""
    ids, names = [], []
    for declared in hand_in.declared:
        for what, text in (("id", declared.id), ("name", declared.name)):
            ids.append(Clue(roster.with_id(text), f"the {what} {declared.source}"))
            names.append(Clue(roster.with_name(text), f"the {what} {declared.source}"))
    return ids, names


def _ids_in(label: str, roster: Roster) -> list[Clue]:
    """GitHub Classroom calls a folder ASSIGNMENT-USERNAME, and both may hold hyphens."""
    pieces = label.casefold().split("-")
    endings = ("-".join(pieces[start:]) for start in range(len(pieces)))
    on_github = [roster.with_account("GitHub", ending) for ending in endings]
    found = [roster.with_id(label), *roster.long_ids_in(label), *on_github]
    return [Clue(fits, "the id in its name") for fits in found if fits]


def _doubt(hand_in: HandIn, student: Student, clues: list[Clue], roster: Roster) -> str:
    if others := _contradicting([student], clues):
        return f"It also names {others[0].label}."
    account = hand_in.account
    if not account or account.system == "anonymous Canvas":
        return ""
    if student in roster.with_name(account.name) or [student] in roster.long_ids_in(hand_in.label):
        return ""
    return f"{account.system} calls it {account.name or account.id}, who is not on the roster."


def _contradicting(students: list[Student], clues: list[Clue]) -> list[Student]:
    return _everyone([clue for clue in clues if not set(clue.fits) & set(students)])


def _everyone(clues: list[Clue]) -> list[Student]:
    return list(dict.fromkeys(student for clue in clues for student in clue.fits))


def _ask(hand_in: HandIn, why: str, maybe: list[Student]) -> Match:
    maybe = list(dict.fromkeys(maybe))
    if maybe:
        why += f" It may belong to {listing((student.label for student in maybe), 4)}."
    return Match(hand_in, [], "", why, maybe)


def _left_out(hand_in: HandIn) -> Match:
    return Match(hand_in, [], "left out: it is no log, zip or notebook")


def _without_roster(hand_in: HandIn) -> Match:
    """The hand-in's own words make a student. `same_student` tells which of those are one."""
    people = {(one.name, one.id): one for one in hand_in.declared if one.name or one.id}
    account = hand_in.account
    if account:
        student = Student(account.name or account.id, account.id, origin=account.system)
        reason = f"its {account.system} account"
    elif len({key(number or name) for name, number in people}) > 1:
        return _ask(hand_in, "It names several students.", [])
    elif people:
        declared = next(iter(people.values()))
        origin = _BY_ID if declared.id else "no id"
        student = Student(declared.name or declared.id, declared.id, origin=origin)
        reason = f"the {'id' if declared.id else 'name'} {declared.source}"
    elif not hand_in.is_work:
        return _left_out(hand_in)
    elif not hand_in.label:
        return _ask(hand_in, _NAMELESS, [])
    elif hand_in.is_stray:
        return _ask(hand_in, "Cannot tell whether its name is a student's. Write whose it is.", [])
    else:
        student, reason = Student(hand_in.label, origin="no id"), "its name"
    student.names, student.ids = name_keys(student.name), {key(student.id)} - {""}
    return Match(hand_in, [student], reason)


def same_student(student: Student) -> tuple[str, str, str]:
    """Without a roster, those for whom this is equal are one student."""
    name = "" if student.origin == _BY_ID else key(student.name) or student.name
    return student.origin, key(student.id), name
