"""Say what is wrong with one log. A false alarm costs a student an hour, so doubts are notes."""

from collections.abc import Collection

from tutor.checks.diagnose.files import file_findings
from tutor.checks.diagnose.findings import ILLNESSES, SEVERITIES, Finding
from tutor.checks.diagnose.network import Examination, examine
from tutor.checks.diagnose.notes import notes
from tutor.checks.diagnose.steps import step_findings
from tutor.checks.diagnose.values import value_findings
from tutor.logs import Log


def diagnose(
    log: Log, *, growing: Collection[str] = (), network: Examination | None = None
) -> list[Finding]:
    """The findings: the worst first, and a cause before its symptoms.

    `growing` holds the paths of files that are being written. `network` is `examine(log)`, for a
    caller who has it already.
    """
    network = network or examine(log)
    findings = list(network.findings)
    for run in log.runs.values():
        findings += file_findings(log, run, growing)
        findings += step_findings(log, run)
        findings += [
            _expected(f) if run.name in network.range_tests else f for f in value_findings(run)
        ]
    findings += notes(log)
    return sorted(findings, key=_rank)


def _expected(finding: Finding) -> Finding:
    """A test of rising learning rates may well end in NaN."""
    if finding.code != "non-finite":
        return finding
    return finding._replace(severity="note")


def _rank(finding: Finding) -> tuple[int, int, str]:
    place = ILLNESSES.index(finding.code) if finding.code in ILLNESSES else len(ILLNESSES)
    return SEVERITIES.index(finding.severity), place, finding.code
