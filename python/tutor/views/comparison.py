"""The result of `validate_logs()`, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from tutor.checks.compare import Comparison, Difference
from tutor.text import count, first_few, printable

_MOST_SHOWN = 10
_OF_GRAPHS = ("graph-differs", "graph-missing", "scope-missing", "corrupt")
_WIDEST = 400  # characters of a line, however long a tag is


class Validation(Comparison):
    """A comparison that prints itself. It is true if the logs match."""

    def __repr__(self) -> str:
        lines = map(printable, _lines(self))
        return "\n".join(line if len(line) < _WIDEST else line[:_WIDEST] + "..." for line in lines)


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


def _lines(result: Comparison) -> Iterator[str]:
    yield verdict(result)
    yield f"  A: {result.a}"
    yield f"  B: {result.b}"
    yield from coverage(result)
    yield from _capped([f"Note: {note}" for note in result.notes], "note")
    if first := result.first_divergence:
        yield ""
        yield f"First divergence: {place(first)}"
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
            [f"  - {place(d, step=False)}: {d.message}" for d in others], "difference"
        )


def verdict(result: Comparison) -> str:
    """One sentence, which claims no more than was compared."""
    has_ops = result.compared.get("ops")
    if result.identical:
        covered = "values and their graphs" if has_ops else "values"
        return f"The logs are identical in their {covered}: every value is the same, bit for bit."
    within = f" within rtol {result.rtol:g} and atol {result.atol:g}"
    tolerance = within if result.rtol or result.atol else ""
    if not result.ok:
        if {difference.code for difference in result.differences} <= set(_OF_GRAPHS) - {"corrupt"}:
            return "The logs differ in their graphs."
        return f"The logs differ at level '{result.level}'{tolerance.replace('within', 'beyond')}."
    graphs = ", and their graphs compute the same" if has_ops else ""
    if result.level == "values" and not result.compared["points"]:
        return f"The logs match in their names{graphs}, but they hold no values to compare."
    return f"The logs match at level '{result.level}'{tolerance}{graphs}."


def coverage(result: Comparison) -> Iterator[str]:
    """What was compared, and what was not."""
    yield f"Compared {_extent(result)}."
    codes = {difference.code for difference in result.differences}
    if result.level != "values" and (result.ok or result.graph):
        left_out = "Steps and values" if result.level == "tags" else "Values"
        yield f"{left_out} were not compared; level 'values' compares them."
    if not result.graph:
        if result.ok:
            yield "What the graphs compute was not compared; the option 'graph' compares it."
    elif not result.compared["ops"]:
        yield "The logs have no graph in common, so what they compute was not compared."
    elif not result.ok and "graph-differs" not in codes:
        yield "The graphs that both logs have compute the same."


def _extent(result: Comparison) -> str:
    compared = result.compared
    parts = [count(compared["runs"], "run"), count(compared["tags"], "tag")]
    if compared["scopes"]:
        parts.append(count(compared["scopes"], "name scope"))
    if compared.get("ops"):
        parts.append(count(compared["ops"], "op"))
    if result.level != "tags":
        points = count(compared["points"], "value" if result.level == "values" else "point")
        parts.append(points if result.level == "values" else f"the steps of {points}")
    return f"{', '.join(parts[:-1])} and {parts[-1]}"


def place(difference: Difference, step: bool = True) -> str:
    place = f"run '{difference.run}'"
    if difference.tag is not None:
        place += f", tag '{difference.tag}'" if difference.code not in _OF_GRAPHS else ", graph"
    return place + (f", step {difference.step}" if step and difference.step is not None else "")


def _capped(lines: list[str], noun: str) -> list[str]:
    return first_few(lines, _MOST_SHOWN, "  ... and {} more " + f"(see --json, or `{noun}s`).")
