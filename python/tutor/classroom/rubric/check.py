"""What a check is, and what all kinds of check share."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import PlainValidator, model_validator

from tutor.checks.diagnose import diagnose
from tutor.checks.diagnose.findings import Finding
from tutor.classroom.rubric.schema import Amount, Mistake, Model, Prose, Several, Truth
from tutor.locales import say
from tutor.logs import Log, Run
from tutor.patterns import matching
from tutor.text import listing


@dataclass(frozen=True)
class Work:
    """An exercise's folder, and the log in it."""

    folder: Path
    log: Log

    @cached_property
    def findings(self) -> list[Finding]:
        """A check and the signs of its mistakes may all ask for them."""
        return diagnose(self.log)


def _as_sign(data: Any) -> "Check":
    from tutor.classroom.rubric.subjects import as_inner_check  # which imports this file

    return as_inner_check(data)


class KnownMistake(Model):
    """A mistake that students make, and the signs by which a log shows it."""

    called = "an entry of 'mistakes'"
    when: Several[Annotated[Any, PlainValidator(_as_sign)]] = ()  # checks, which must all pass
    hint: Prose = ""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.when and self.hint):
            raise Mistake("each entry of 'mistakes' needs both 'when' and 'hint'.")
        if any(sign.lacks_curves for sign in self.when):
            raise Mistake("no curve is recorded for 'follows' here. Write its 'curves'.", "when")
        return self

    def shows_in(self, work: Work) -> bool:
        return not any(sign.evaluate(work) for sign in self.when)


class Check(Model):
    """The keys of every check. Each subject, such as `scalar`, has a class that adds its own."""

    hint: Prose = ""  # what to try when it fails, whatever was found
    mistakes: Several[KnownMistake] = ()  # hints for what was found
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

    def hint_for(self, work: Work) -> str:
        """For a log that fails: the hint of the first known mistake that it shows."""
        return next((each.hint for each in self.mistakes if each.shows_in(work)), self.hint)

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
        raise no_such_run(log, pattern)
    return [log.runs[name] for name in names]


def no_such_run(log: Log, name: str) -> MissingError:
    if name == ".":
        lack = say("there is no run directly in the folder")
    else:
        lack = say("there is no run {name}", name=name)
    return MissingError(f"{lack}; {runs_in(log)}")


def runs_in(log: Log) -> str:
    names = (say("the folder itself") if name == "." else name for name in log.runs)
    return say("the runs are: {names}", names=listing(names, 5))
