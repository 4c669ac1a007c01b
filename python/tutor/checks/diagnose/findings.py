"""What a diagnosis is made of. docs/inspect.md lists the codes."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

# The codes of release 0.1.0, which are all that a version 1 rubric knows.
RELEASED_CODES = (
    *("not-event-file", "corrupt", "non-finite", "truncated", "empty-run", "steps-go-back"),
    *("stuck-step", "concurrent-writers", "not-learning", "not-shown", "sampled", "repeated-step"),
    *("no-graph", "hparams-differ", "non-ascii-path", "duplicate-file", "unfinished"),
    "bad-manifest",
)
# What can be wrong with the network itself. A cause stands before its symptoms.
ILLNESSES = (
    *("loss-mismatch", "exploding", "dead-units", "saturated", "vanishing-gradients"),
    *("frozen-weights", "collapsed", "at-chance", "not-learning", "overfitting"),
)
CODES = tuple(
    dict.fromkeys([*RELEASED_CODES, *ILLNESSES, "blank-image", "step-axes-differ", "projector"])
)


class _Fields(NamedTuple):
    code: str
    severity: Severity
    run: str | None  # None when it is about the whole log
    tag: str | None  # when several tags share a fault, the one that the message describes
    message: str  # what is wrong, and the likely cause
    fix: str


class Finding(_Fields):
    """It unpacks into the six fields above. The three below are reached by name only."""

    step: int | None = None  # where the fault began, or for overfitting the best step
    layer: str | None = None
    plots: tuple[tuple[str, str], ...] = ()  # the run and tag of each series that shows it

    def at(
        self, step: int | None, layer: str | None = None, plots: Iterable[tuple[str, str]] = ()
    ) -> Self:
        self.step, self.layer, self.plots = step, layer, tuple(dict.fromkeys(plots))
        return self


def is_healthy(findings: list[Finding]) -> bool:
    return all(finding.severity == "note" for finding in findings)


def likewise(total: int) -> str:
    """The end of a message about one of `total` tags with the same fault."""
    if total < 2:
        return ""
    return f" The same goes for {total - 1:,} more {'tag' if total == 2 else 'tags'} in this run."
