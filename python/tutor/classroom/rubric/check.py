"""What a check is, and what all kinds of check share."""

from abc import abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tutor.classroom.rubric.schema import Amount, Model, Prose, Truth
from tutor.logs import Log, Run
from tutor.patterns import matching
from tutor.text import listing


class Work(NamedTuple):
    """An exercise's folder, and the log in it."""

    folder: Path
    log: Log


class Check(Model):
    """The keys of every check. Each subject, such as `scalar`, has a class that adds its own."""

    hint: Prose = ""  # what to try when it fails
    says: Prose = ""  # the instructor's own words for it
    worth: Amount | None = None  # None: it has no marks of its own
    hidden: Truth = False  # it is left out of the students' edition

    def describe(self) -> str:
        return self.says or self._demand()

    def evaluate(self, work: Work) -> list[str]:
        """The faults, or none if it passes."""
        try:
            return list(self._faults(work))
        except MissingError as missing:
            return [missing.fault]

    @property
    def curves(self) -> tuple[tuple[str, str], ...]:
        """Patterns for the runs and scalars that it looks at."""
        return ()

    @property
    def lacks_curves(self) -> bool:
        """It follows the solution's curves, which are not recorded yet."""
        return False

    @abstractmethod
    def _demand(self) -> str:
        """What the keys ask for, in words."""

    @abstractmethod
    def _faults(self, work: Work) -> Iterable[str]:
        """Each says what was found, and never what was expected: `says` may hide that."""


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
