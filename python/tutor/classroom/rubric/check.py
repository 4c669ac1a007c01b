"""What a check is, and what all kinds of check share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.rubric.nodes import YamlNode
from tutor.logs import Log, Run
from tutor.patterns import matching
from tutor.text import some

Fields = dict[str, YamlNode]


class Work(NamedTuple):
    """An exercise's folder, and the log in it."""

    folder: Path
    log: Log


@dataclass(frozen=True)
class Criterion:
    """One check. `faults` says what was found, and never what was expected: `says` may hide it."""

    says: str
    faults: Callable[[Work], Iterable[str]]
    hint: str = ""
    curves: tuple[tuple[str, str], ...] = ()  # patterns for the runs and scalars it looks at
    worth: float | None = None  # None: it has no marks of its own
    hidden: bool = False
    by_hand: str = ""  # the name of the mark, if a person gives it
    lacks_curves: bool = False  # it follows the solution's curves, which are not recorded yet
    node: YamlNode | None = None

    def find_faults(self, work: Work) -> list[str]:
        """Empty when the check passes."""
        try:
            return list(self.faults(work))
        except MissingError as missing:
            return [missing.fault]


class Absence(str):
    """A fault that says that something is not in the log at all."""


class MissingError(Exception):
    """The log lacks what a check needs. The message is the fault."""

    @property
    def fault(self) -> str:
        return Absence(self)


class UnusableError(MissingError):
    """The log has what a check needs, but of another kind, or unreadable."""

    @property
    def fault(self) -> str:
        return str(self)


def find_runs(log: Log, pattern: str) -> list[Run]:
    names = matching(pattern, log.runs)
    if not names:
        where = "directly in the folder" if pattern == "." else pattern
        raise MissingError(f"there is no run {where}; the runs are: {run_listing(log)}")
    return [log.runs[name] for name in names]


def run_listing(log: Log) -> str:
    return listing(("the folder itself" if name == "." else name for name in log.runs), 5)


def listing(names: Iterable[str], most: int = 8) -> str:
    names = [name if len(name) <= 80 else name[:77] + "..." for name in names]
    joint = "; " if any(", " in name for name in names) else ", "  # as in "Family, Given"
    return some(names, most, joint)
