"""What `inspect_log` found, as text, as JSON and as tables for R."""

import shutil
import textwrap
from collections import Counter
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby
from typing import Any

from tutor.checks.diagnose.findings import SEVERITIES, Finding, is_healthy
from tutor.text import count, printable

SHOWN_PER_CODE = 5


@dataclass(repr=False)
class Inspection:
    """Prints as `tutor inspect` does. docs/inspect.md describes `runs` and `findings`."""

    log: str
    runs: list[dict[str, Any]]
    findings: list[Finding]

    @property
    def healthy(self) -> bool:
        """True when there are no errors and no warnings."""
        return is_healthy(self.findings)

    def __repr__(self) -> str:
        lines = [f"{printable(self.log)}: {count(len(self.runs), 'run')}"]
        for run in self.runs:
            lines += ["", *_run_lines(run)]
        for code, group in groupby(self.findings, key=lambda finding: finding.code):
            lines += _finding_lines(code, list(group))
        return "\n".join([*lines, "", verdict(self.findings)])


def as_json(inspection: Inspection) -> dict[str, Any]:
    return {
        "format": "tutor-inspect",
        "version": 1,
        "log": inspection.log,
        "healthy": inspection.healthy,
        "runs": inspection.runs,
        "findings": [finding._asdict() for finding in inspection.findings],
    }


def as_columns(inspection: Inspection) -> dict[str, dict[str, list[Any]]]:
    """Two tables for R, which has no None, and whose whole numbers end at 2^31."""
    tags = [{"run": run["name"], **tag} for run in inspection.runs for tag in run["tags"]]
    texts = {name: [printable(tag[name]) for tag in tags] for name in ("run", "tag", "kind")}
    numbers = {n: [float(tag[n]) for tag in tags] for n in ("points", "first_step", "last_step")}
    findings = {
        name: [printable(getattr(finding, name) or "") for finding in inspection.findings]
        for name in Finding._fields
    }
    return {"tags": {**texts, **numbers}, "findings": findings}


def verdict(findings: list[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    tally = ", ".join(count(counts[name], name) for name in SEVERITIES if counts[name])
    if is_healthy(findings):
        return f"The log is healthy ({tally})." if tally else "The log is healthy."
    return f"The log has problems: {tally}."


def _run_lines(run: dict[str, Any]) -> list[str]:
    files, tags = count(len(run["files"]), "event file"), count(len(run["tags"]), "tag")
    rows = [
        (
            tag["plugin"] or "other" if tag["kind"] == "other" else tag["kind"],
            count(tag["points"], "point"),
            step_range(tag),
            tag["tag"],
        )
        for tag in run["tags"]
    ]
    rows += [("graph", count(g["nodes"], "node"), g["form"], g["tag"]) for g in run["graphs"]]
    if traces := run["run_metadata"]:
        names = traces if len(traces) < 4 else [traces[0], "...", traces[-1]]
        rows.append(("metadata", count(len(traces), "trace"), "", ", ".join(names)))
    cells = [[printable(cell) for cell in row] for row in rows]
    a, b, c = (min(40, max((len(row[i]) for row in cells), default=0)) for i in range(3))
    table = [f"  {kind:{a}}  {size:>{b}}  {steps:{c}}  {tag}" for kind, size, steps, tag in cells]
    return [f"Run '{printable(run['name'])}': {files}, {tags}", *table]


def step_range(tag: dict[str, Any]) -> str:
    first, last = tag["first_step"], tag["last_step"]
    return f"step {first}" if first == last else f"steps {first} to {last}"


def _finding_lines(code: str, findings: list[Finding]) -> list[str]:
    width = max(40, min(100, shutil.get_terminal_size().columns - 1))

    def wrapped(text: str) -> list[str]:
        lines = textwrap.wrap(
            printable(text), width - 2, break_long_words=False, break_on_hyphens=False
        )
        return [f"  {line}" for line in lines]

    lines = []
    for finding in findings[:SHOWN_PER_CODE]:
        places = [("run", finding.run), ("tag", finding.tag)]
        where = ", ".join(f"{what} '{printable(name)}'" for what, name in places if name)
        lines += ["", f"{finding.severity}: {code}" + (f" ({where})" if where else "")]
        lines += wrapped(finding.message) + wrapped(f"Fix: {finding.fix}")
    if len(findings) > SHOWN_PER_CODE:
        lines += ["", f"... and {len(findings) - SHOWN_PER_CODE:,} more {code}; --json lists all."]
    return lines


def __getattr__(name: str) -> Any:
    """The old home of two functions, until their callers have moved."""
    if name in ("inspect_log", "inspect_loaded"):
        return getattr(import_module("tutor.api.inspect"), name)
    raise AttributeError(name)
