"""Tell a folder or zip of several students, such as a section, from one student's own.

The two can have the same shape, so the roster decides where it can. Without it, the names inside
count: students' differ from folder to folder, while those of runs and attempts recur. Where
the shape leaves doubt, the folder stays one student's, and the instructor is asked.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from tutor.classroom.grading.clues import Clue, read_label
from tutor.classroom.grading.hand_ins import Submission
from tutor.classroom.grading.names import SECTION_WORDS, core, key, words
from tutor.classroom.grading.roster import Roster, Student

SEVERAL = "several"  # the instructor's word for such a folder
MANY = 6  # folders with names of their own; fewer may be one student's experiments


@dataclass
class Sections:
    roster: Roster | None = None
    corrections: Mapping[str, str] = field(default_factory=dict)  # by path
    filler: Collection[str] = ()

    def opened(self, siblings: list[Submission]) -> list[Submission]:
        """Each of them, or the hand-ins in it."""
        names = {one: self._names_in(one) for one in siblings}
        seen = Counter(name for found in names.values() for name in found)
        recurring = {name for name, times in seen.items() if times > 1}
        if len(recurring) * 2 > len(seen):
            names |= {one: names[one] - recurring for one in names if not _is_letter(one.label)}
        verdicts = {one: self._verdict(one, names[one]) for one in siblings}
        crowded = sum(len(found) for found in names.values() if len(found) > 1)
        others = [one for one in siblings if one.has_logs and not verdicts[one]]
        singles = [one for one in others if len(names[one]) < 2 and not _is_letter(one.label)]
        is_alone = sum(one.has_logs for one in siblings) == 1
        for one, found in names.items():
            if verdicts[one] is not None or not found:
                continue
            are_zips = not any(part.is_folder for part in one.inner)
            if len(found) > 1:
                is_likely = are_zips or is_alone or _is_letter(one.label) or len(found) >= MANY
                is_sure = is_likely and crowded > 2 * len(singles)
                verdicts[one] = not one.holds_logs and (is_sure or (are_zips and not one.is_folder))
                one.may_be_several = not verdicts[one]
            elif one.is_folder and _is_letter(one.label):  # a section of one
                verdicts[one] = bool(crowded) or (are_zips and one.label.isalpha())
        if any(verdicts[one] for one in others) and all(names[s] for s in singles if s.is_folder):
            for one in singles:
                one.may_be_several = one.is_folder and verdicts[one] is None
        return [part for one in siblings for part in (one.inner if verdicts[one] else [one])]

    def _verdict(self, one: Submission, names: set[str]) -> bool | None:
        """Whether it holds hand-ins, where more than its shape tells."""
        if not one.inner:
            return False
        if said := self.corrections.get(one.path):
            return said.casefold() == SEVERAL
        if one.uploader:
            return False
        if any(path.startswith(f"{one.path}/") for path in self.corrections):
            return True
        is_section = any(word.rstrip("0123456789") in SECTION_WORDS for word in words(one.label))
        is_section &= all(len(word) < 3 or word.isdigit() for word in core(one.label, self.filler))
        if self.roster:
            own = read_label(one.label, self.roster, self.filler)
            inside = {s for part in one.inner if part.has_logs for s in self._students(part)}
            if own.is_sure and not own.is_group:
                return len(inside - set(own.students)) > 1 and not one.holds_logs
            if own.is_sure and len(inside) < 2 and not (is_section or _is_letter(one.label)):
                return False
            if len(inside) > one.holds_logs:
                return True
        if any(part.uploader for part in one.inner):
            return True
        if one.holds_logs:
            return None
        people = {key(claim.id or claim.name) for claim in one.claims} - {""}
        return True if (len(people) > 1 and len(names) > 1) or (is_section and names) else None

    def _students(self, one: Submission) -> list[Student]:
        assert self.roster
        texts = [one.label, *(text for claim in one.claims for text in (claim.id, claim.name))]
        clues: list[Clue] = [read_label(text, self.roster, self.filler) for text in texts]
        return next((clue.students[:1] for clue in clues if clue.students), [])

    def _names_in(self, one: Submission) -> set[str]:
        """Those that may be people's, other than its own."""
        own, names = set(core(one.label, self.filler)), set()
        for part in one.inner:
            is_run = part.is_run and part.is_folder and not _is_letter(one.label)
            if part.has_logs and not (part.is_log or is_run):
                claimed = [claim.name or claim.id for claim in part.claims]
                name = core(next(filter(None, claimed), part.label), self.filler)
                if not set(name) <= own:
                    names.add(key(name))
        return names


def _is_letter(label: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]\d?|\d{1,2}[A-Z]?", label))
