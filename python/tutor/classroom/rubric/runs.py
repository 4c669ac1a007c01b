"""Which runs a check looks in: every one that matches, or the best of them."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import model_validator

from tutor.classroom.rubric.check import Absence, Check, MissingError, Work, find_runs
from tutor.classroom.rubric.measures import find_series
from tutor.classroom.rubric.schema import Mistake, Model, Several, Text
from tutor.locales import say
from tutor.logs import Log, Run
from tutor.patterns import matching


class Ranking(Model):
    """The best run is the one that ends with the highest or lowest value of a scalar."""

    called = "'by'"
    highest: Text = ""
    lowest: Text = ""

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if len(self.written) != 1:
            raise Mistake("write {highest: TAG} or {lowest: TAG}.")
        return self

    @property
    def tag(self) -> str:
        return self.highest or self.lowest

    def describe(self) -> str:
        return f"the {self.key_order[0]} last {self.tag}"

    def best(self, runs: list[Run]) -> list[Run]:
        ends = {run.name: end for run in runs if math.isfinite(end := self._end(run))}
        if not ends:
            fault = say("no matching run ends with a number for the scalar {tag}", tag=self.tag)
            raise MissingError(fault)
        best = max(ends.values()) if "highest" in self.written else min(ends.values())
        return [run for run in runs if ends.get(run.name) == best]

    def _end(self, run: Run) -> float:
        try:
            return find_series(run, "scalar", self.tag)[0].scalars()[-1]
        except MissingError:
            return math.nan


class CheckInRuns(Check):
    """With none of these keys, one run that passes is enough."""

    run: Several[Text] = ()  # patterns, tried in turn; every run that matches must pass
    best_run: Text | None = None  # a pattern; one run that matches must pass
    by: Ranking | None = None  # which of those runs it must be

    @model_validator(mode="after")
    def _chooses_in_one_way(self) -> Self:
        if self.by and self.best_run is None:
            raise Mistake("'by' says which run is the best, so it needs 'best_run'.", "by")
        if self.run and self.best_run is not None:
            raise Mistake("write 'run' or 'best_run', and not both.", "run")
        return self

    def chosen_runs(self, log: Log) -> list[Run]:
        runs = self._matching_runs(log)
        return self.by.best(runs) if self.by else runs

    def _matching_runs(self, log: Log) -> list[Run]:
        fitting = [pattern for pattern in self._run_patterns if matching(pattern, log.runs)]
        return find_runs(log, (fitting or self._run_patterns)[0])

    @property
    def _named_run(self) -> str | None:
        return self.run[0] if self.run else self.best_run

    @property
    def _run_patterns(self) -> list[str]:
        return [self._named_run or "*", *self.run[1:]]

    def _where(self) -> str:
        if self._named_run in (None, "."):
            return ""
        name = "" if self._named_run == "*" else f" {self._named_run}"
        if self.by:
            return f"in the run{name} with {self.by.describe()}, "
        if not self.run:
            return f"in the best run{name}, "
        if not name:
            return "in every run, "
        return f"in each run{name}, " if "*" in name else f"in run{name}, "


class CheckOfEachRun(CheckInRuns):
    """A check that looks at one run at a time."""

    @abstractmethod
    def _demand_of_run(self) -> str: ...

    @abstractmethod
    def _faults_of_run(self, run: Run, log: Log) -> Iterable[str]: ...

    def _demand(self) -> str:
        return self._where() + self._demand_of_run()

    def _faults(self, work: Work) -> Iterator[str]:
        by_run = {}
        for run in self.chosen_runs(work.log):
            try:
                by_run[run.name] = list(self._faults_of_run(run, work.log))
            except MissingError as missing:
                by_run[run.name] = [missing.fault]
        if not self.run:
            if not all(by_run.values()):
                return
            nearest = sorted(by_run, key=lambda name: _distance(by_run[name]))
            if self.best_run:
                by_run = {name: by_run[name][:1] for name in nearest}
            else:
                by_run = {nearest[0]: by_run[nearest[0]]}
        for name, faults in by_run.items():
            for fault in faults:
                if name in (self._named_run, "."):
                    yield fault
                else:
                    yield say("in run {name}, {fault}", name=name, fault=fault)


def _distance(faults: list[str]) -> tuple[int, int]:
    """A run that has the thing, but wrong, tells a student more than one that lacks it."""
    return sum(isinstance(fault, Absence) for fault in faults), len(faults)
