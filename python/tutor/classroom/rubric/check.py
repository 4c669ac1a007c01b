"""What a check is, and what all kinds of check share."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.rubric.nodes import Node
from tutor.logs import Log, Run

Fields = dict[str, Node]


class Work(NamedTuple):
    """An exercise's folder, and the log in it."""

    folder: Path
    log: Log


@dataclass(frozen=True)
class Check:
    """`faults` says what was found instead, and never what was expected, which `says` may hide."""

    says: str
    faults: Callable[[Work], Iterable[str]]
    hint: str = ""
    curves: tuple[tuple[str, str], ...] = ()  # patterns for the runs and scalars it looks at

    def find_faults(self, work: Work) -> list[str]:
        """Empty when the check passes."""
        try:
            return list(self.faults(work))
        except MissingError as missing:
            return [str(missing)]


class MissingError(Exception):
    """The log lacks what a check needs. The message is the fault."""


def in_runs(fields: Fields, says: str, faults: Callable[[Run, Work], Iterable[str]]) -> Check:
    """Makes a check of each run that the `run` key names, or else of whichever run does best."""
    pattern = fields["run"].text() if "run" in fields else None

    def faults_in(run: Run, work: Work) -> list[str]:
        try:
            found = list(faults(run, work))
        except MissingError as missing:
            found = [str(missing)]
        is_plain = run.name in (pattern, ".")
        return found if is_plain else [f"in run {run.name}, {fault}" for fault in found]

    def all_faults(work: Work) -> Iterator[str]:
        by_run = [faults_in(run, work) for run in find_runs(work.log, pattern or "*")]
        if pattern is None:
            by_run = [min(by_run, key=_distance)]
        return (fault for found in by_run for fault in found)

    if pattern not in (None, "."):
        each = "every run" if pattern == "*" else f"{'each ' * ('*' in pattern)}run {pattern}"
        says = f"in {each}, {says}"
    return Check(says, all_faults)


def _distance(faults: list[str]) -> tuple[int, int]:
    """A run that has the thing, but wrong, tells a student more than one that lacks it."""
    return sum("there is no" in fault for fault in faults), len(faults)


def find_runs(log: Log, pattern: str) -> list[Run]:
    names = matching(pattern, log.runs)
    if not names:
        where = "directly in the folder" if pattern == "." else pattern
        raise MissingError(f"there is no run {where}; the runs are: {run_listing(log)}")
    return [log.runs[name] for name in names]


def run_listing(log: Log) -> str:
    return listing("the folder itself" if name == "." else name for name in log.runs)


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    return list(filter(_regex(pattern).fullmatch, names))


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    first, *rest = map(re.escape, pattern.split("*"))
    middle = "".join(f"(?>.*?{part})" for part in rest[:-1])  # atomic: no backtracking
    return re.compile(first + middle + (f".*{rest[-1]}" if rest else ""), re.DOTALL)


def listing(names: Iterable[str], most: int = 8) -> str:
    names = [name if len(name) <= 80 else name[:77] + "..." for name in names]
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more if names else "none"
