"""Which runs a check looks in: every one that matches, or the best of them."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tutor.classroom.rubric.check import (
    Absence,
    Criterion,
    Fields,
    MissingError,
    Work,
    find_runs,
)
from tutor.classroom.rubric.measures import find_series
from tutor.logs import Log, Run
from tutor.patterns import matching

KEYS = ["run", "best_run", "by"]


@dataclass(frozen=True)
class RunChoice:
    pattern: str | None
    every: bool  # False: one run that passes is enough
    order: str = ""  # "highest" or "lowest": only the run that ends so in `tag` is looked at
    tag: str = ""
    other_names: tuple[str, ...] = ()  # tried in turn if no run matches `pattern`

    def matching(self, log: Log) -> list[Run]:
        patterns = [self.pattern or "*", *self.other_names]
        return find_runs(log, next((p for p in patterns if matching(p, log.runs)), patterns[0]))

    def runs(self, log: Log) -> list[Run]:
        runs = self.matching(log)
        if not self.order:
            return runs
        ends = {run.name: end for run in runs if math.isfinite(end := self._end(run))}
        if not ends:
            raise MissingError(f"no matching run ends with a number for the scalar {self.tag}")
        best = (max if self.order == "highest" else min)(ends.values())
        return [run for run in runs if ends.get(run.name) == best]

    def _end(self, run: Run) -> float:
        try:
            return find_series(run, "scalar", self.tag)[0].scalars()[-1]
        except MissingError:
            return math.nan

    @property
    def says(self) -> str:
        if self.pattern in (None, "."):
            return ""
        name = "" if self.pattern == "*" else f" {self.pattern}"
        if self.order:
            return f"in the run{name} with the {self.order} last {self.tag}, "
        if not self.every:
            return f"in the best run{name}, "
        return f"in {'each ' * ('*' in name)}run{name}, " if name else "in every run, "


def read_run_choice(fields: Fields) -> RunChoice:
    if "best_run" not in fields:
        if "by" in fields:
            fields["by"].fail("'by' says which run is the best, so it needs 'best_run'.")
        if "run" not in fields:
            return RunChoice(None, False)
        first, *others = fields["run"].texts()
        return RunChoice(first, True, other_names=tuple(others))
    if "run" in fields:
        fields["run"].fail("write 'run' or 'best_run', and not both.")
    if "by" not in fields:
        return RunChoice(fields["best_run"].text(), False)
    by = fields["by"].fields(["highest", "lowest"], "'by'")
    if len(by) != 1:
        fields["by"].fail("write {highest: TAG} or {lowest: TAG}.")
    ((order, tag),) = by.items()
    return RunChoice(fields["best_run"].text(), False, order, tag.text())


def in_runs(fields: Fields, says: str, faults: Callable[[Run, Work], Iterable[str]]) -> Criterion:
    """Makes a check of an exercise from a check of one run."""
    choice = read_run_choice(fields)

    def faults_in(run: Run, work: Work) -> list[str]:
        try:
            return list(faults(run, work))
        except MissingError as missing:
            return [missing.fault]

    def all_faults(work: Work) -> list[str]:
        by_run = [(run.name, faults_in(run, work)) for run in choice.runs(work.log)]
        if not choice.every:
            by_run.sort(key=lambda pair: _distance(pair[1]))
            tells_all = choice.pattern and by_run[0][1]  # none of the named runs passes
            by_run = [(name, found[:1]) for name, found in by_run] if tells_all else by_run[:1]
        return [
            fault if name in (choice.pattern, ".") else f"in run {name}, {fault}"
            for name, found in by_run
            for fault in found
        ]

    return Criterion(choice.says + says, all_faults)


def _distance(faults: list[str]) -> tuple[int, int]:
    """A run that has the thing, but wrong, tells a student more than one that lacks it."""
    return sum(isinstance(fault, Absence) for fault in faults), len(faults)
