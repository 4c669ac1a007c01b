"""Say what is wrong with one log. A false alarm costs a student an hour, so doubts are notes."""

from collections.abc import Collection

from tutor.checks.diagnose.files import file_findings
from tutor.checks.diagnose.findings import RELEASED_CODES, SEVERITIES, Finding
from tutor.checks.diagnose.learning import learning_findings
from tutor.checks.diagnose.notes import notes
from tutor.checks.diagnose.steps import step_findings
from tutor.checks.diagnose.values import value_findings
from tutor.logs import Log


def diagnose(log: Log, *, growing: Collection[str] = ()) -> list[Finding]:
    """The findings, worst first. `growing` holds the paths of files that are being written."""
    findings: list[Finding] = []
    for run in log.runs.values():
        findings += file_findings(log, run, growing)
        findings += step_findings(log, run)
        findings += value_findings(run)
    findings += learning_findings(log)
    findings += notes(log)
    return sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.code))


def released_findings(log: Log) -> list[Finding]:
    """Those findings that release 0.1.0 also had, so that a stored hand-in loses no marks."""
    return [finding for finding in diagnose(log) if finding.code in RELEASED_CODES]
