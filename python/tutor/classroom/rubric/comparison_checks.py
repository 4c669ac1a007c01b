"""Checks that two runs, or two folders of runs, match or differ."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from tutor.checks.compare import LEVELS, Comparison, Options, compare_logs
from tutor.classroom.rubric.check import Check, MissingError, Work, no_such_run
from tutor.classroom.rubric.schema import (
    Amount,
    Mistake,
    Number,
    Pair,
    Several,
    Text,
    Truth,
    one_of,
)
from tutor.errors import TutorError
from tutor.locales import say
from tutor.logs import Log, Run
from tutor.logs.restarts import standing


def _distinct(runs: tuple[str, str]) -> tuple[str, str]:
    if runs[0] == runs[1]:
        raise Mistake("name two different runs.")
    return runs


TwoRuns = Annotated[Pair, AfterValidator(_distinct)]


class ComparisonCheck(Check):
    """Its keys are the options of `tutor validate`."""

    level: Annotated[str, one_of(LEVELS, "a level")] = "values"
    tags: Several[Text] = ()  # patterns; none means all
    rtol: Amount = 0
    atol: Amount = 0
    from_step: Number | None = None  # earlier steps are left out
    graph: Truth = False  # also compare what the graphs compute

    @model_validator(mode="after")
    def _check_options(self) -> Self:
        try:
            self._options()
        except TutorError as error:
            raise Mistake(str(error), "rtol" if self.rtol else "atol") from None
        return self

    def _options(self) -> Options:
        return Options(
            level=self.level, tags=self.tags, rtol=self.rtol, atol=self.atol, graph=self.graph
        )

    def _sentence(self, runs: tuple[str, str], relation: str) -> str:
        says = f"runs {runs[0]} and {runs[1]} have {relation} {self.level}"
        if self.graph:
            says += " and graphs"
        if self.tags:
            says += f" in {', '.join(self.tags)}"
        if self.from_step is not None:
            says += f" from step {self.from_step:.0f} on"
        if self.rtol or self.atol:
            says += ", to a tolerance"
        return says

    def _compare(self, runs: tuple[str, str], log: Log) -> Comparison:
        try:
            left, right = (_part(log, name, self.from_step, self.graph) for name in runs)
            return compare_logs(left, right, self._options())
        except TutorError as error:
            raise MissingError(str(error)) from None


class SameCheck(ComparisonCheck):
    called = "this same check"
    same: TwoRuns

    def _demand(self) -> str:
        return self._sentence(self.same, "the same")

    def _faults(self, work: Work) -> Iterator[str]:
        result = self._compare(self.same, work.log)
        if first := result.first_divergence:
            names = [name for name in (first.run, first.tag) if name not in (None, ".")]
            where = "".join(f"in {name}, " for name in names)
            if first.code == "values-differ" and first.step is not None:
                yield f"{where}{first.message} ({first.a} against {first.b})"
            else:
                yield f"{where}{first.message}, where A is {result.a} and B is {result.b}"
        elif self.graph and not result.compared["ops"]:
            yield say("they have no graphs to compare")
        elif self.level != "tags" and not (result.compared["points"] or self.graph):
            yield say("they have no points to compare")


class DifferentCheck(ComparisonCheck):
    called = "this different check"
    different: TwoRuns

    def _demand(self) -> str:
        if self.graph:
            return f"the graphs of runs {' and '.join(self.different)} compute different things"
        return self._sentence(self.different, "different")

    def _faults(self, work: Work) -> Iterator[str]:
        """A run that is merely shorter, or damaged, does not have different values."""
        result = self._compare(self.different, work.log)
        codes = {difference.code for difference in result.differences}
        if self.graph:
            if "graph-differs" not in codes:
                yield say("no difference was found in their graphs")
        elif self.level != "tags" and not result.compared["tags"]:
            yield say("they have no tag in common")
        elif not (codes if self.level == "tags" else f"{self.level}-differ" in codes):
            yield say("the {level} that both have are the same", level=self.level)


def _part(log: Log, name: str, start: float | None, graph: bool) -> Log:
    """The runs at and under `name`, as a log of their own."""
    runs = {
        "." if path == name else path.removeprefix(f"{name}/"): run
        for path, run in log.runs.items()
        if path == name or path.startswith(f"{name}/")
    }
    if not runs:
        raise no_such_run(log, name)
    return Log(
        name, {path: _from(replace(run, name=path), start, graph) for path, run in runs.items()}
    )


def _from(run: Run, start: float | None, graph: bool) -> Run:
    if start is None:
        return run
    late = {tag: standing(run, series, start) for tag, series in run.series.items()}
    series = {tag: points for tag, points in late.items() if len(points)}
    return Run(run.name, run.files, series, graph_series=run.graph_series if graph else {})
