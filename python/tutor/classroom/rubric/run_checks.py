"""Checks on whole runs: which there are, their hyperparameters, and their health."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import model_validator

from tutor import locales
from tutor.checks.diagnose.findings import CODES, Finding
from tutor.classroom.rubric.check import Check, MissingError, Work, runs_in
from tutor.classroom.rubric.conditions import Anything, OnNumber, OnValue, Origin, shown
from tutor.classroom.rubric.runs import CheckInRuns, CheckOfEachRun
from tutor.classroom.rubric.schema import MayBeEmpty, Mistake, Several, Text, one_of
from tutor.locales import say
from tutor.logs import Log, Run
from tutor.patterns import matching
from tutor.text import listing


class RunsCheck(Check):
    called = "this runs check"
    runs: Several[Text]  # patterns; without `count`, each must match a run
    count: OnNumber | None = None  # how many runs match

    def _demand(self) -> str:
        names = ", ".join(self.runs)
        if self.count:
            named = "" if names == "*" else f" named {names}"
            return f"the number of runs{named} is {self.count.describe()}"
        return f"there {'are the runs' if len(self.runs) > 1 else 'is a run'} {names}"

    def _faults(self, work: Work) -> Iterator[str]:
        filled = [name for name, run in work.log.runs.items() if not run.is_empty]
        found = [matching(pattern, filled) for pattern in self.runs]
        total = len({name for names in found for name in names})
        if not (self.count.holds(total, Origin(work.log)) if self.count else all(found)):
            yield runs_in(work.log)
            if empty := [name for name in work.log.runs if name not in filled]:
                yield say("nothing was written to {names}", names=listing(empty))


class HparamsCheck(CheckOfEachRun):
    called = "this hparams check"
    hparams: MayBeEmpty[dict[Text, OnValue]]  # by name
    distinct: OnNumber | None = None  # how many different settings of them the runs have

    def _demand_of_run(self) -> str:
        names = ", ".join(
            name if condition == Anything() else f"{name} ({condition.describe()})"
            for name, condition in self.hparams.items()
        )
        says = f"hyperparameters {names} are logged" if names else "hyperparameters are logged"
        if self.distinct:
            says += f"; the number of different settings is {self.distinct.describe()}"
        return says

    def _faults_of_run(self, run: Run, log: Log) -> Iterator[str]:
        values = run.hparams
        if not values:
            raise MissingError(say("there is no record of hyperparameters"))
        for name, condition in self.hparams.items():
            if name not in values:
                names = listing(values)
                yield say(
                    "it lacks {name}; the hyperparameters are: {names}", name=name, names=names
                )
            elif not condition.holds(values[name], Origin(log, run)):
                yield say("{measure} is {value}", measure=name, value=shown(values[name]))

    def _faults(self, work: Work) -> Iterator[str]:
        yield from super()._faults(work)
        if self.distinct:
            settings = {
                tuple((name, run.hparams[name]) for name in self.hparams or run.hparams)
                for run in self._matching_runs(work.log)
                if run.hparams and not any(self._faults_of_run(run, work.log))
            }
            if not self.distinct.holds(len(settings), Origin(work.log)):
                yield say("the number of different settings is {value}", value=len(settings))


class InspectCheck(CheckInRuns):
    called = "this inspect check"
    inspect: Several[Annotated[str, one_of(["healthy", *CODES], "a finding")]]
    allow: Several[Annotated[str, one_of(CODES, "a finding")]] = ()  # in a healthy log

    @model_validator(mode="after")
    def _asks_for_one_thing(self) -> Self:
        if self._wanted and ("healthy" in self.inspect or self.allow):
            message = "write a list of findings, or else 'healthy' with any 'allow'."
            raise Mistake(message, "inspect")
        return self

    @property
    def _wanted(self) -> list[str]:
        return [code for code in self.inspect if code != "healthy"]

    def _demand(self) -> str:
        what = ", ".join(self._wanted) or "no errors or warnings"
        but = f" but {', '.join(self.allow)}" if self.allow else ""
        return f"{self._where()}inspect_log() finds {what}{but}"

    def _faults(self, work: Work) -> list[str]:
        runs = [run.name for run in self.chosen_runs(work.log)]
        if work.log.is_empty and not self._wanted:
            return [say("the log holds nothing")]
        groups = [runs] if self.best_run is None else [[run] for run in runs]
        by_group = [[f for f in work.findings if f.run in (None, *group)] for group in groups]
        return min((list(self._faults_in(group)) for group in by_group), key=len)

    def _faults_in(self, findings: list[Finding]) -> Iterator[str]:
        if not self._wanted:
            for f in findings:
                if f.severity != "note" and not _codes(f) <= set(self.allow):
                    where = ", ".join(name for name in (f.run, f.tag) if name not in (None, "."))
                    first_sentence = locales.shown(f.message).split(". ")[0].rstrip(".")
                    code = say("{code} in {place}", code=f.code, place=where) if where else f.code
                    yield f"{code} ({first_sentence})"
        elif set(self._wanted).difference(*map(_codes, findings)):
            codes = dict.fromkeys(f.code for f in findings)
            yield say("the findings are: {names}", names=listing(codes))


def _codes(finding: Finding) -> set[str]:
    """A rubric may name a symptom, which is there even when its cause is known."""
    codes = {finding.code, *finding.explains}
    is_stuck = codes & {"at-chance", "rate-too-low"} and finding.severity != "note"
    return codes | {"not-learning"} if is_stuck else codes
