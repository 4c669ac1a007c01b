"""What a diagnosis is made of. docs/inspect.md lists the codes."""

from typing import Literal, NamedTuple

from tutor.locales import paired, say
from tutor.text import count

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")

# What can be wrong with the network itself. A cause stands before its symptoms.
ILLNESSES = (
    *("bad-data", "output-mismatch", "loss-mismatch", "held-out-differs", "leak", "unscaled"),
    *("rate-too-high", "exploding", "collapsed", "dead-units", "saturated", "vanishing-gradients"),
    *("frozen-weights", "rate-too-low", "at-chance", "constant-metric", "not-learning"),
    "overfitting",
)
CODES = (
    *ILLNESSES,
    *("not-event-file", "corrupt", "non-finite", "truncated", "empty-run", "steps-go-back"),
    *("stuck-step", "step-axes-differ", "concurrent-writers", "not-shown", "blank-image"),
    *("projector", "sampled", "repeated-step", "no-graph", "hparams-differ", "non-ascii-path"),
    *("duplicate-file", "unfinished", "bad-manifest"),
)


class Finding(NamedTuple):
    code: str
    severity: Severity
    run: str | None  # None when it is about the whole log
    tag: str | None  # when several tags share a fault, the one that the message describes
    message: str  # what is wrong, and the likely cause
    fix: str  # always a `phrase`, and so is the message if it is about the network
    layer: str | None = None
    step: int | None = None  # where the fault began, or for overfitting the best step
    plots: tuple[tuple[str, str], ...] = ()  # the run and tag of each series that shows it
    explains: tuple[str, ...] = ()  # the codes of its symptoms, which are not listed apart


def is_healthy(findings: list[Finding]) -> bool:
    return all(finding.severity == "note" for finding in findings)


def likewise(total: int) -> str:
    """The end of a message about one of `total` tags with the same fault."""
    if total < 2:
        return ""
    english = f" The same goes for {count(total - 1, 'more tag')} in this run."
    translation = say("More tags in this run with the same fault: {number:,}.", number=total - 1)
    return paired(english, f" {translation}")
