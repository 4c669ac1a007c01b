"""Checks that two runs, or two folders of runs, match or differ."""

from collections.abc import Iterator
from dataclasses import replace

from tutor.checks.compare import LEVELS, Comparison, Options, compare_logs
from tutor.classroom.rubric.check import Criterion, Fields, MissingError, Work, run_listing
from tutor.errors import TutorError
from tutor.logs import Log, Run
from tutor.logs.restarts import standing

KEYS = ["level", "tags", "rtol", "atol", "from_step", "graph"]


def read_comparison(subject: str, fields: Fields) -> Criterion:
    a, b = fields[subject].pair()
    if a == b:
        fields[subject].fail("name two different runs.")
    level = fields["level"].choice(LEVELS, "a level") if "level" in fields else "values"
    tags = fields["tags"].texts() if "tags" in fields else []
    rtol, atol = (fields[key].number() if key in fields else 0 for key in ("rtol", "atol"))
    start = fields["from_step"].number() if "from_step" in fields else None
    graph = "graph" in fields and fields["graph"].truth()
    try:
        options = Options(level=level, tags=tags, rtol=rtol, atol=atol, graph=graph)
    except TutorError as error:
        fields["rtol" if "rtol" in fields else "atol"].fail(str(error))

    def faults(work: Work) -> Iterator[str]:
        try:
            left, right = (_part(work.log, name, start, graph) for name in (a, b))
            result = compare_logs(left, right, options)
        except TutorError as error:
            raise MissingError(str(error)) from None
        yield from _same(result) if subject == "same" else _different(result)

    what = f"{level} and graphs" if graph else level
    if subject == "different" and graph:
        return Criterion(f"the graphs of runs {a} and {b} compute different things", faults)
    says = f"{a} and {b} have {'the same' if subject == 'same' else 'different'} {what}"
    says += f" in {', '.join(tags)}" if tags else ""
    says += f" from step {start:.0f} on" if start is not None else ""
    return Criterion(f"runs {says}" + ("" if options.exact else ", to a tolerance"), faults)


def _same(result: Comparison) -> Iterator[str]:
    if first := result.first_divergence:
        where = "".join(
            f"in {name}, " for name in (first.run, first.tag) if name not in (None, ".")
        )
        if first.code == "values-differ" and first.step is not None:
            yield f"{where}{first.message} ({first.a} against {first.b})"
        else:
            yield f"{where}{first.message}, where A is {result.a} and B is {result.b}"
    elif result.graph and not result.compared["ops"]:
        yield "they have no graphs to compare"
    elif result.level != "tags" and not (result.compared["points"] or result.graph):
        yield "they have no points to compare"


def _different(result: Comparison) -> Iterator[str]:
    """A run that is merely shorter, or damaged, does not have different values."""
    codes = {difference.code for difference in result.differences}
    if result.graph:
        yield from ["no difference was found in their graphs"] * ("graph-differs" not in codes)
    elif result.level != "tags" and not result.compared["tags"]:
        yield "they have no tag in common"
    elif not (codes if result.level == "tags" else f"{result.level}-differ" in codes):
        yield f"the {result.level} that both have are the same"


def _part(log: Log, name: str, start: float | None, graph: bool) -> Log:
    """The runs at and under `name`, as a log of their own."""
    runs = {
        "." if path == name else path.removeprefix(f"{name}/"): run
        for path, run in log.runs.items()
        if path == name or path.startswith(f"{name}/")
    }
    if not runs:
        raise MissingError(f"there is no run {name}; the runs are: {run_listing(log)}")
    return Log(
        name, {path: _from(replace(run, name=path), start, graph) for path, run in runs.items()}
    )


def _from(run: Run, start: float | None, graph: bool) -> Run:
    if start is None:
        return run
    late = {tag: standing(run, series, start) for tag, series in run.series.items()}
    series = {tag: points for tag, points in late.items() if len(points)}
    return Run(run.name, run.files, series, graph_series=run.graph_series if graph else {})
