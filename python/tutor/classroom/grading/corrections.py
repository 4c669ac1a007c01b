"""The matching file: who is who, and the instructor's corrections to that.

`found` is what grading found, and `student` is what counts. Where the two differ, the instructor
wrote `student`, and it is kept.
"""

import re
from collections.abc import Collection
from pathlib import Path

from tutor.classroom.grading.hand_ins import Match, Submission
from tutor.classroom.grading.matching import Matcher
from tutor.classroom.grading.names import key, name_keys
from tutor.classroom.grading.roster import Roster, Student
from tutor.classroom.grading.sections import SEVERAL
from tutor.classroom.grading.sheets import Record, Sheet, as_read
from tutor.classroom.grading.tables import CsvReader, Say
from tutor.classroom.grading.unlisted import match_unlisted
from tutor.classroom.rubric.check import listing

SKIP = "skip"
COLUMNS = ["hand_in", "student", "found", "why"]
_CORRECTED = "your correction"


class MatchingFile:
    def __init__(self, path: Path, reader: CsvReader) -> None:
        self.sheet = Sheet(path, "matching file", COLUMNS, reader)
        self.corrections: dict[str, str] = {}  # by the hand-in's path
        self._rows = {}
        for row, record in self.sheet.records:
            where, said = record["hand_in"], record["student"]
            if said and said != record["found"]:
                if self.corrections.setdefault(where, said) != said and self.sheet.file:
                    self.sheet.file.fail(row, f"{where} is corrected twice. Keep one of the rows.")
                self._rows[where] = row

    def match(
        self, found: list[Submission], roster: Roster | None, filler: Collection[str]
    ) -> tuple[list[Match], Roster]:
        """Each hand-in's students, and the class: the roster, or else those who were found."""
        corrected = [one for one in found if as_read(one.path) in self.corrections]
        if roster:
            matches = Matcher(roster, found, filler).match_all()
        else:
            matches = match_unlisted(found, filler)
        by_hand_in = {match.submission: _with_doubts(match) for match in matches}
        known = roster or _class_of(matches)
        for one in corrected:
            students = self._named(as_read(one.path), known, may_add=not roster)
            by_hand_in[one] = Match(one, students, _CORRECTED)
        matches = list(by_hand_in.values())
        return matches, roster or _class_of(matches)

    def _named(self, where: str, roster: Roster, may_add: bool) -> list[Student]:
        said, row = self.corrections[where], self._rows[where]
        assert self.sheet.file
        if said.casefold() == SKIP:
            return []
        if said.casefold() == SEVERAL:
            self.sheet.file.fail(row, f"there are no hand-ins inside {where}. Name its student.")
        students = []
        for text in [said] if roster.called(said) else filter(None, re.split(r" *[+;] *", said)):
            fits = roster.called(text)
            if not fits and (group := roster.by_group.get(key(text))):
                students += group
                continue
            if not fits and may_add:
                fits = [Student(text, names=name_keys(text), label=text)]
                roster.students += fits
            if len(fits) != 1:
                near = listing((one.label for one in fits or roster.near(text)), 4)
                self.sheet.file.fail(
                    row,
                    f"'{text}' fits several students. Write one of these: {near}."
                    if fits
                    else f"'{text}' is not on the roster (close to it: {near}). Write a name or "
                    f"an id from the roster, or {SKIP} to leave the hand-in out.",
                )
            students += fits
        return list(dict.fromkeys(students))

    def write(self, matches: list[Match], say: Say) -> list[Record]:
        old = {record["hand_in"]: record for _, record in self.sheet.records}
        records = []
        for match in sorted(matches, key=lambda match: not match.question):
            where, names = as_read(match.submission.path), _labels(match)
            record = {"student": names, "found": names}
            if match.question:  # so that writing the same name confirms it
                record = {"student": "", "found": names and f"{names}?"}
            if where in self.corrections:
                record = {"student": self.corrections[where], "found": ""}
            why = match.question or match.why
            records.append(old.pop(where, {}) | record | {"hand_in": where, "why": why})
        paths = [record["hand_in"] for record in records]
        for where in (where for where in old if where in self.corrections):
            if not any(path.startswith(f"{where}/") for path in paths):
                say(f"Your correction for {where} is kept but not used: there is no such hand-in.")
            records.append(old[where])
        self.sheet.write(records)
        return records


def matching_lines(matches: list[Match], roster: Roster) -> list[str]:
    """The questions come last, where they are seen."""
    lines = ["Who is who:"]
    for match in sorted(matches, key=lambda match: bool(match.question)):
        one, whose = match.submission, _labels(match) or ("?" if match.question else "nobody")
        files = " + ".join([one.path, *one.more_files])
        why = f" ({match.why})" if match.why else ""
        lines.append(f"{'?' if match.question else ' '} {files} -> {whose}{why}")
        lines += [f"    {match.question}"] * bool(match.question)
    present = {student for match in matches for student in match.students}
    if absent := [student.label for student in roster.students if student not in present]:
        lines.append(f"No hand-in was found for: {listing(absent, 20)}.")
    return lines


def _labels(match: Match) -> str:
    return " + ".join(student.label for student in match.students)


def _class_of(matches: list[Match]) -> Roster:
    return Roster(dict.fromkeys(student for match in matches for student in match.students))


def _with_doubts(match: Match) -> Match:
    one = match.submission
    doubts = [match.question, *dict.fromkeys(claim.problem for claim in one.claims)]
    if one.may_be_several:
        inside = listing((part.file for part in one.inner if part.has_logs), 3)
        doubts.append(f"It holds {inside}. If those are students, write '{SEVERAL}' for it.")
    match.question = " ".join(filter(None, doubts))
    return match
