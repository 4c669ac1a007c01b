"""Without a roster: make the list of students from what their hand-ins are called."""

import os
import re
from collections import defaultdict
from collections.abc import Collection

from tutor.classroom.grading.hand_ins import NAMELESS, Match, Submission
from tutor.classroom.grading.names import Uploader, core, key, name_keys, words
from tutor.classroom.grading.roster import Student
from tutor.classroom.rubric.check import listing


def match_unlisted(found: list[Submission], filler: Collection[str]) -> list[Match]:
    """Accounts come first, and short names before the longer ones that may be their copies."""
    students = _Students(found, filler)

    def order(one: Submission) -> tuple[bool, bool, bool, int, int]:
        has_id = any(claim.id for claim in one.claims)
        return not one.uploader, not one.is_work, not has_id, len(one.label), len(one.file)

    matches = {one: students.match(one) for one in sorted(found, key=order)}
    return [matches[one] for one in found]


class _Students:
    def __init__(self, found: list[Submission], filler: Collection[str]) -> None:
        self.filler, self.is_alone = filler, len(found) == 1
        self.by_key: dict[str, list[Student]] = defaultdict(list)
        self.by_account: dict[tuple[str, ...], Student] = {}
        self.folders: dict[Student, tuple[str, ...]] = {}  # where each was first seen
        self.given_ids: dict[Student, str] = {}
        heads = [who.id for one in found if (who := one.uploader) and who.system == "Blackboard"]
        self.assignment = os.path.commonprefix(heads).rpartition("_")[0]

    def match(self, one: Submission) -> Match:
        claim = next((claim for claim in one.claims if claim.name or claim.id), None)
        name, number = claim[:2] if claim else ("", "")
        if one.uploader:
            return self._by_account(one, one.uploader, name, number)
        # A folder is named by the instructor, and a file by anyone who passes it on.
        is_by_folder = one.is_folder and core(one.label, self.filler)
        label = one.label if is_by_folder or not claim else name or number
        if not core(label, self.filler) and not claim and one.is_work:
            return self._nameless(one)
        known = self.by_key.get(key(number), [])
        known = known or [s for s in self._called(label) if not self._differs(s, number)]
        if not known and claim and core(one.label, self.filler):
            known = [s for s in self._called(one.label) if s in self.by_account.values()]
        if len(known) > 1:
            names = listing((s.name + f" ({s.id or s.place})" for s in known), 4)
            return Match(one, [], "", f"It fits several students: {names}.", known)
        why = "its name" if label == one.label else "what was given to hand_in()"
        if known and (number or not self._is_elsewhere(known[0], one)):
            return Match(one, known, why)
        if not one.is_work:
            return Match(one, [], "left out: it is no log, zip or notebook")
        student = Student(label, number, place="/".join(one.parts[-2:-1]) or one.file)
        self._add(student, [label], number)
        if not number:
            self.folders[student] = one.parts[:-1]
        question = f"{known[0].place} has this name too. Is it the same student?" if known else ""
        return Match(one, [student], why, question)

    def _by_account(self, one: Submission, who: Uploader, name: str, number: str) -> Match:
        account, label, own_id = who[:3], who.name or who.id, who.id
        if who.system == "Blackboard":
            start = self.assignment if who.id.startswith(f"{self.assignment}_") else ""
            parts = who.id.split("_")
            tail = parts[start.count("_") + 1 :]
            is_cut = len(parts) > 2 and re.fullmatch(r"\d{1,3}", "_".join(tail))  # student_01
            label = own_id = "_".join(parts[-2:] if is_cut else tail)
        question = ""
        if account not in self.by_account:
            accounts = self.by_account.items()
            taken = [student for other, student in accounts if other[0] == who.system]
            elsewhere = [student for student in self._called(label) if student not in taken]
            twins = [s for other, s in accounts if who.id and other[::2] == (who.system, who.id)]
            if len(elsewhere) == 1:  # an account in another system
                self.by_account[account] = elsewhere[0]
            else:
                student = self.by_account[account] = Student(label, own_id, place=who.system)
                self._add(student, [label, name], number)
                question = "".join(
                    f"Is it the same student as {s.name}?" for s in (twins + elsewhere)[:1]
                )
        return Match(one, [self.by_account[account]], f"its {who.system} account", question)

    def _nameless(self, one: Submission) -> Match:
        """Two files called lesson-3.zip are not one student's."""
        spelled = key(one.label)
        if not (self.is_alone or (spelled and not self.by_key[spelled])):
            return Match(one, [], "", NAMELESS)
        student = Student(one.label or one.file.removesuffix(".zip") or "/", place=one.path)
        self.by_key[spelled].append(student)
        return Match(one, [student], "its name")

    def _add(self, student: Student, names: list[str], number: str) -> None:
        student.names = {k for name in names for k in name_keys(name)}
        student.ids = {key(number)} - {""}
        spellings = [*names, *(" ".join(core(name, self.filler)) for name in names)]
        spell = name_keys if student in self.by_account.values() else lambda name: {key(name)}
        for text in {k for name in spellings for k in spell(name)} - {""} | student.ids:
            self.by_key[text].append(student)
        self.given_ids[student] = key(number)

    def _called(self, label: str) -> list[Student]:
        parts = core(label, self.filler)
        numbers = [word for word in words(label) if re.fullmatch(r"\d{5,}", word)]
        # Only a course system turns a name round: Li Wei and Wei Li may be two students.
        turned = name_keys(" ".join(parts)) if not any(map(str.isdigit, parts)) else set()
        accounts = [k for k in sorted(turned) if set(self.by_key[k]) & {*self.by_account.values()}]
        original = re.sub(r"[- ]\d$", "", label)  # a browser makes x-1 of a second x
        keys = [key(label), key(parts), *accounts, key(original), *map(key, numbers)]
        return next(filter(None, map(self.by_key.get, keys)), [])

    def _differs(self, student: Student, number: str) -> bool:
        return bool(number and self.given_ids.get(student))

    def _is_elsewhere(self, student: Student, one: Submission) -> bool:
        """A/x and B/x may be namesakes. An x beside the folder of the class is a second try."""
        there, here = self.folders.get(student, ()), one.parts[:-1]
        shared = min(len(there), len(here))
        return there[:shared] != here[:shared] and not any(
            "late" in words(folder) for folder in (*there[-1:], *here[-1:])
        )
