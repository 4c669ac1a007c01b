"""Find event files that one run wrote, in different students' hand-ins."""

import hashlib
import math
import struct
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, islice, pairwise, product
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.grading.students import Student
from tutor.errors import TutorError
from tutor.logs.records import DamageError, read_records
from tutor.text import count, listing

MOST_GAPS = 200
MOST_NAMES = 5
_ROUNDING = 1e-6  # seconds by which adding to a time may change a gap
_TICKS = (1, 0.1, 1 / 64, 0.01, 0.001)  # of coarse clocks; 1/64 is that of Windows
_JITTER = 0.02  # the share by which an honest gap differs from run to run, at the least
_CHANCE = 1e-10  # a class of 200 has about 100,000 pairs of files

Holders = dict[str, dict[Student, str]]  # by digest: who has that file, and under which path
Partners = Mapping[Student, Collection[Student]]  # who hands in with a student, and that student
Flags = Iterator[tuple[Student, str]]


class Trace(NamedTuple):
    """What makes one event file unlike any other."""

    path: str
    digest: str
    gaps: list[float]  # seconds between its first writes
    start: float = 0


def trace_of(file: Path, path: str) -> Trace | None:
    """None for a file with only a header: two of those can be the same by chance."""
    times = []
    with open(file, "rb") as stream:
        with suppress(DamageError, TutorError):
            for event in islice(read_records(stream, file.stat().st_size, path), 1, MOST_GAPS + 2):
                has_time = event[:1] == b"\x09" and len(event) > 8  # field 1, a double
                times.append(struct.unpack_from("<d", event, 1)[0] if has_time else 0.0)
        stream.seek(0)
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    gaps = [b - a for a, b in pairwise(filter(math.isfinite, times)) if abs(b - a) < 1e12]
    return Trace(path, digest, gaps, times[0]) if times else None


def as_one(traces: Sequence[Trace]) -> Trace:
    """A whole hand-in's, with no path: the gaps between short logs tell more than those in them."""
    times = {time for one in traces for time in accumulate([one.start, *one.gaps[:8]])}
    gaps = [b - a for a, b in pairwise(sorted(time for time in times if abs(time) < 1e12))]
    return Trace("", " ".join(sorted({trace.digest for trace in traces})), gaps[:MOST_GAPS])


def shifted_copies(traces: Iterable[Trace]) -> Iterator[tuple[Trace, Trace]]:
    """Pairs of different files with the same gaps. Equal values are no sign of a copy."""
    telling = [one for one in {t.digest: t for t in traces}.values() if _is_telling(one.gaps)]
    # Only files whose first writes took equally long need to be compared.
    spans = sorted((sum(trace.gaps[:6]), trace) for trace in telling)
    for at, (span, ours) in enumerate(spans):
        for later in range(at + 1, len(spans)):
            other_span, theirs = spans[later]
            if other_span - span > _ROUNDING:
                break
            if _same_gaps(ours.gaps, theirs.gaps):
                yield ours, theirs


def _same_gaps(ours: list[float], theirs: list[float]) -> bool:
    equal = [one for one, two in zip(ours, theirs, strict=False) if abs(one - two) <= _ROUNDING]
    return len(equal) >= 0.9 * min(len(ours), len(theirs)) and _is_telling(equal)


def _is_telling(gaps: list[float]) -> bool:
    """Whether two honest runs could not share these gaps. Short or evenly spaced ones they can."""
    ticks = (t for t in _TICKS if all(abs(math.remainder(gap, t)) <= _ROUNDING for gap in gaps))
    tick = next(ticks, 2 * _ROUNDING)
    sizes = {round(abs(gap) / tick) for gap in gaps} - {0}
    return math.prod(min(0.5, 1 / (_JITTER * size)) for size in sizes) < _CHANCE


def copy_flags(attempts: Mapping[Student, list[list[Trace]]], partners: Partners) -> Flags:
    holders: Holders = defaultdict(dict)
    traces = []
    for student, own in attempts.items():
        wholes = [as_one(files) for files in own if len(files) > 1]
        for trace in [*(trace for files in own for trace in files), *wholes]:
            holders[trace.digest][student] = trace.path
            traces.append(trace)
    yield from _shared_files(holders, partners)
    yield from _shifted_files(traces, holders, partners)


def _shared_files(holders: Holders, partners: Partners) -> Flags:
    """A file that the whole class has must not cost a comparison of each pair."""
    by_holders = defaultdict(list)
    for paths in holders.values():
        if len(paths) > 1 and any(paths.values()):
            by_holders[tuple(paths)].append(paths)
    for students, files in by_holders.items():
        everyone = set(students)
        for student in students:
            if number := len(everyone) - len(everyone & set(partners[student])):
                others = (one.label for one in students if one not in partners[student])
                names = listing(islice(others, MOST_NAMES))
                names += f" and {number - MOST_NAMES:,} more" if number > MOST_NAMES else ""
                where = _runs(paths[student] for paths in files)
                yield student, f"Shares {count(len(files), 'event file')} with {names}{where}."


def _shifted_files(traces: list[Trace], holders: Holders, partners: Partners) -> Flags:
    shifted: dict[Student, dict[Student, set[str]]] = defaultdict(lambda: defaultdict(set))
    for pair in shifted_copies(traces):
        for ours, theirs in (pair, pair[::-1]):
            for student, other in product(holders[ours.digest], holders[theirs.digest]):
                if other not in partners[student] and student not in holders[theirs.digest]:
                    shifted[student][other].add(holders[ours.digest][student])
    for student, sources in shifted.items():
        names = listing(sorted(other.label for other in sources), MOST_NAMES)
        gaps = f"Has the same gaps between writes as {names}{_runs(set().union(*sources.values()))}"
        yield student, f"{gaps}, so one log is a changed copy of the other."


def _runs(paths: Iterable[str]) -> str:
    runs = {"/".join(path.split("/")[-3:-1]) or "." for path in paths if path}
    return f" (in {listing(sorted(runs), 3)})" if runs else ""
