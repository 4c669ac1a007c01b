"""`validate_logs()`, and its result as text and as JSON."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from tutor.checks.compare import Comparison, Difference, Options, compare_logs
from tutor.errors import TutorError
from tutor.logs import Log, load_log
from tutor.text import count, printable

DEMO_A, DEMO_B = "tmp/mnist_logs/python", "tmp/mnist_logs/r"
_MOST_SHOWN = 10
_OF_GRAPHS = ("graph-missing", "scope-missing", "corrupt")
_WIDEST = 400  # characters of a line, however long a tag is


class Validation(Comparison):
    """A comparison that prints itself. It is true if the logs match."""

    def __repr__(self) -> str:
        lines = map(printable, _lines(self))
        return "\n".join(line if len(line) < _WIDEST else line[:_WIDEST] + "..." for line in lines)


def validate_logs(
    a: str | os.PathLike[str] | None = None,
    b: str | os.PathLike[str] | None = None,
    *,
    level: str = "tags",
    rtol: float = 0,
    atol: float = 0,
    tags: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    runs: Mapping[str, str] | Sequence[str] | None = None,
) -> Validation:
    """Compares two logs, each a folder, an event file or a zip. By default, the two demos' logs.

    level: "tags" compares runs, tags, kinds and the graph's name scopes. "steps" adds each tag's
        steps, and "values" every value, bit for bit.
    rtol, atol: at level "values", accept numbers within this relative or this absolute distance.
    tags, exclude: compare only, or leave out, the tags that match patterns such as "layer1/*".
        The graph goes by the name "graph".
    runs: B's name for runs of A, as in {"test": "validation"}.

    The result prints a report. It has `ok`, `identical`, `first_divergence`, `differences`,
    `causes`, `notes` and `compared`. Raises TutorError if there is nothing to compare.
    """
    options = Options(
        level=level,
        rtol=rtol,
        atol=atol,
        tags=_several(tags),
        exclude=_several(exclude),
        runs=runs if isinstance(runs, Mapping) else _several(runs),
    )
    if a is None and b is None:
        a, b = _demo_logs()
    if a is None or b is None:
        raise TutorError("Name two logs to compare, or none to compare the two demos' logs.")
    logs = [_load(path, level) for path in (a, b)]
    if _real_files(logs[0]) == _real_files(logs[1]):
        raise TutorError(
            f"'{printable(logs[0].path)}' and '{printable(logs[1].path)}' are the same log, which "
            "would match itself. Name two different logs."
        )
    return Validation(**vars(compare_logs(logs[0], logs[1], options)))


def as_json(result: Comparison) -> dict[str, Any]:
    first = result.first_divergence
    return {
        "format": "tutor-validation",
        "version": 1,
        "ok": result.ok,
        "identical": result.identical,
        "first_divergence": first and asdict(first),
        **asdict(result),
    }


def _several(items: Any) -> Sequence[str]:
    if items is None:
        return ()
    return tuple(items) if isinstance(items, list | tuple | set) else (items,)


def _demo_logs() -> tuple[str, str]:
    for folder, command in (
        (DEMO_A, "python -m tutor.mnist"),
        (DEMO_B, "Rscript mnist_summaries.R"),
    ):
        if not os.path.exists(folder):
            raise TutorError(
                f"There is no demo log in {folder}. Write it with '{command}', or name two logs."
            )
    return DEMO_A, DEMO_B


def _load(path: str | os.PathLike[str], level: str) -> Log:
    exists = os.path.exists(os.path.expanduser(path))
    if exists and (log := load_log(path, values=level == "values")).runs:
        return log
    from tutor.checks.nearby import no_logs_error

    raise no_logs_error(path)


def _real_files(log: Log) -> set[str]:
    place = os.path.expanduser(log.path)
    files = [os.path.join(place, file.path) for run in log.runs.values() for file in run.files]
    return {os.path.realpath(path) for path in (files if os.path.isdir(place) else [place])}


def _lines(result: Comparison) -> Iterator[str]:
    yield _verdict(result)
    yield f"  A: {result.a}"
    yield f"  B: {result.b}"
    yield f"Compared {_extent(result)}."
    if result.ok and result.level != "values":
        left_out = "Steps and values" if result.level == "tags" else "Values"
        yield f"{left_out} were not compared; level 'values' compares them."
    yield from _capped([f"Note: {note}" for note in result.notes], "note")
    if first := result.first_divergence:
        yield ""
        yield f"First divergence: {_place(first)}"
        yield f"  {first.message}"
        if first.step is not None:
            yield f"  A: {first.a}"
            yield f"  B: {first.b}"
    if result.causes:
        yield ""
        yield "Likely cause:" if len(result.causes) == 1 else "Likely causes:"
        for cause in result.causes:
            yield f"  - {cause.message}"
            yield f"    Fix: {cause.fix}"
    if others := [d for d in result.differences if d is not first]:
        yield ""
        yield f"{count(len(others), 'other difference')}:"
        yield from _capped(
            [f"  - {_place(d, step=False)}: {d.message}" for d in others], "difference"
        )


def _verdict(result: Comparison) -> str:
    if result.identical:
        return "The logs are identical: every value is the same, bit for bit."
    within = f" within rtol {result.rtol:g} and atol {result.atol:g}"
    tolerance = within if result.rtol or result.atol else ""
    if result.ok:
        return f"The logs match at level '{result.level}'{tolerance}."
    return f"The logs differ at level '{result.level}'{tolerance.replace('within', 'beyond')}."


def _extent(result: Comparison) -> str:
    compared = result.compared
    parts = [count(compared["runs"], "run"), count(compared["tags"], "tag")]
    if compared["scopes"]:
        parts.append(count(compared["scopes"], "name scope"))
    if result.level != "tags":
        points = count(compared["points"], "value" if result.level == "values" else "point")
        parts.append(points if result.level == "values" else f"the steps of {points}")
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def _place(difference: Difference, step: bool = True) -> str:
    place = f"run '{difference.run}'"
    if difference.tag is not None:
        place += f", tag '{difference.tag}'" if difference.code not in _OF_GRAPHS else ", graph"
    return place + (f", step {difference.step}" if step and difference.step is not None else "")


def _capped(lines: list[str], noun: str) -> Iterator[str]:
    yield from lines[:_MOST_SHOWN]
    if len(lines) > _MOST_SHOWN:
        yield f"  ... and {len(lines) - _MOST_SHOWN:,} more (see --json, or `{noun}s`)."
