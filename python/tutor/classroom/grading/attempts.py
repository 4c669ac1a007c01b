"""Among one student's attempts: which is later, which are the same, and whose answers count."""

from itertools import compress
from typing import NamedTuple

from tutor.classroom.grading.hand_ins import HandIn
from tutor.classroom.grading.mark import Answer, Marker, Marks

SAME_TIME = 60  # seconds; files that were copied together differ by less


class Attempt(NamedTuple):
    hand_in: HandIn
    marks: Marks

    @property
    def name(self) -> str:
        return "/".join([*self.hand_in.parts[:-1], self.marks.path or self.hand_in.name])

    @property
    def saved(self) -> float:
        return self.hand_in.saved.get(self.marks.path) or self.hand_in.saved[""]


def answers_of(exercise: str, counted: Attempt | None, attempts: list[Attempt]) -> list[Answer]:
    """Those of the attempt that counts, or else the latest, and of any notebook that came alone."""
    answering = [one for one in attempts if exercise in one.marks.answers]
    alone = [one for one in answering if not (one.marks.logs or one.marks.is_packed)]
    chosen = [one for one in answering if one is counted]
    chosen = chosen or latest_first([one for one in answering if one not in alone])[:1]
    found: dict[str, Answer] = {}
    for attempt in chosen + alone:
        for notebook, text in attempt.marks.answers[exercise]:
            found.setdefault(text, Answer("/".join([*attempt.hand_in.parts[:-1], notebook]), text))
    return list(found.values())


def latest_first(attempts: list[Attempt]) -> list[Attempt]:
    """By the best clock that they all have: the course system's, hand_in()'s, or the logs'."""

    def clocks(attempt: Attempt) -> list[float]:
        account, marks = attempt.hand_in.account, attempt.marks
        written = max((log.written for log in marks.logs.values()), default=0)
        return [account.number if account else 0, marks.packed_at, written, attempt.saved]

    shared = [all(times) for times in zip(*map(clocks, attempts), strict=True)]
    return sorted(attempts, key=lambda one: list(compress(clocks(one), shared)), reverse=True)


def distinct(attempts: list[Attempt]) -> list[Attempt]:
    """The same work counts once, also if it came by email too, or lies there unzipped."""
    found: dict[str, Attempt] = {}
    for attempt in attempts:
        marks = attempt.marks
        files = sorted(trace.digest for trace in marks.traces)
        merits = sorted((folder, log.merit) for folder, log in marks.logs.items())
        texts = sorted(answer.text for own in marks.answers.values() for answer in own)
        found.setdefault(repr([files, merits, texts]), attempt)
    return list(found.values())


def replaces(good: Attempt, broken: Attempt, marker: Marker) -> bool:
    """A whole attempt ends the complaint about a broken one, unless that is known to be later."""
    is_whole = good.marks.is_packed or good.marks.logs.keys() == set(marker.folders.values())
    if good.marks.unread or not is_whole:
        return False
    ours, theirs = good.hand_in.account, broken.hand_in.account
    if theirs and not (ours and ours.system == theirs.system):
        return True  # the time of a download does not say when its files were uploaded
    if ours and theirs and ours.number != theirs.number:
        return ours.number > theirs.number
    return broken.saved < good.saved + SAME_TIME
