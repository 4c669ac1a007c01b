"""Signs that a log is not honest work: impossible values, and another student's times."""

import hashlib
import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, combinations, islice, pairwise
from pathlib import Path
from typing import NamedTuple

from tutor.errors import TutorError
from tutor.logs import Log
from tutor.logs.records import DamageError, read_records

MOST_GAPS = 200
_ROUNDING = 1e-6  # seconds by which adding to a time may change a gap
_TICKS = (1, 0.1, 1 / 64, 0.01, 0.001)  # of coarse clocks; 1/64 is that of Windows
_JITTER = 0.02  # the share by which an honest gap differs from run to run, at the least
_CHANCE = 1e-10  # a class of 200 has about 100,000 pairs of files
_ACCURACY = re.compile(r"(?i)(^|[_ ])acc(uracy)?($|[_ ])")
_ENTROPY = re.compile(r"(?i)cross_?entropy$")
_LOSS = re.compile(r"(?i)(^|_)loss$|cross_?entropy$")


def impossible_values(log: Log) -> Iterator[tuple[str, str]]:
    """Runs, each with what no training gives."""
    for run in log.runs.values():
        for tag, series in run.series.items():
            name = tag.rpartition("/")[2]
            if series.kind != "scalar" or not (_ACCURACY.search(name) or _LOSS.search(name)):
                continue
            values = list(filter(math.isfinite, series.scalars()))
            low, high = min(values, default=1), max(values, default=1)
            if _LOSS.search(name):
                if low == high == 0:
                    yield run.name, f"{tag} is 0 at every step"
                elif low < -1e-6 and _ENTROPY.search(name):
                    yield run.name, f"{tag} is {low:g}"
            # Guessing among ten classes gives 10 percent, so a lower peak is no percentage.
            elif low < 0 or high > 100 or 1.000001 < high < 8 or (high > 1.000001 and low == high):
                yield run.name, f"{tag} is {low if low < 0 else high:g}"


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


def common_sources(traces: Sequence[Trace]) -> Iterator[tuple[int, int]]:
    """Pairs of files that one run wrote, by their index. Equal values are no sign of that."""
    by_digest = defaultdict(list)
    for index, trace in enumerate(traces):
        by_digest[trace.digest].append(index)
    for same in by_digest.values():
        yield from combinations(same, 2)
    # Only files whose first writes took equally long need to be compared.
    spans = sorted((sum(traces[same[0]].gaps[:6]), digest) for digest, same in by_digest.items())
    for at, (span, digest) in enumerate(spans):
        ours = by_digest[digest]
        if not _is_telling(traces[ours[0]].gaps):
            continue
        for other_span, other in islice(spans, at + 1, None):
            if other_span - span > _ROUNDING:
                break
            if _same_gaps(traces[ours[0]].gaps, traces[by_digest[other][0]].gaps):
                yield from ((one, two) for one in ours for two in by_digest[other])


def _same_gaps(ours: list[float], theirs: list[float]) -> bool:
    equal = [one for one, two in zip(ours, theirs, strict=False) if abs(one - two) <= _ROUNDING]
    return len(equal) >= 0.9 * min(len(ours), len(theirs)) and _is_telling(equal)


def _is_telling(gaps: list[float]) -> bool:
    """Whether two honest runs could not share these gaps. Short or evenly spaced ones they can."""
    ticks = (t for t in _TICKS if all(abs(math.remainder(gap, t)) <= _ROUNDING for gap in gaps))
    tick = next(ticks, 2 * _ROUNDING)
    sizes = {round(abs(gap) / tick) for gap in gaps} - {0}
    return math.prod(min(0.5, 1 / (_JITTER * size)) for size in sizes) < _CHANCE
