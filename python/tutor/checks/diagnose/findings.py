"""What a diagnosis is made of. docs/inspect.md lists the codes."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class Finding(NamedTuple):
    code: str
    severity: Severity
    run: str | None  # None when it is about the whole log
    tag: str | None  # when several tags share a fault, the one that the message describes
    message: str  # what is wrong, and the likely cause
    fix: str


def is_healthy(findings: list[Finding]) -> bool:
    return all(finding.severity == "note" for finding in findings)


def likewise(total: int) -> str:
    """The end of a message about one of `total` tags with the same fault."""
    if total < 2:
        return ""
    return f" The same goes for {total - 1:,} more {'tag' if total == 2 else 'tags'} in this run."
