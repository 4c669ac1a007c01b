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
        written = max((log.written for log in attempt.marks.logs.values()), default=0)
        return [attempt.hand_in.order, attempt.marks.packed_at, written, attempt.saved]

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
    """Whether it ends the complaint. One that lacks an exercise must be known to be later."""
    if good.marks.unread:
        return False
    holds_it = good.marks.is_packed and broken.name.startswith(f"{good.name}/")  # as its data
    if holds_it or good.marks.logs.keys() == set(marker.folders.values()):
        return not _is_later(broken, good)
    return good.marks.is_packed and _is_later(good, broken)


def _is_later(one: Attempt, other: Attempt) -> bool:
    """Whether that is known. A download may be much later than the uploads in it."""
    ours, theirs = one.hand_in.account, other.hand_in.account
    if not ours or one.hand_in is other.hand_in:
        return one.saved > other.saved + SAME_TIME
    is_same_system = theirs is not None and ours.system == theirs.system
    return is_same_system and (one.hand_in.order, one.saved) > (other.hand_in.order, other.saved)
