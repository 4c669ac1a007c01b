"""Turns a check of a version 1 rubric into version 2. No check knows of version 1.

There, `inspect: healthy` meant only a few findings. So the upgrade allows all the others.
"""

from tutor.checks.diagnose.findings import CODES
from tutor.classroom.rubric.check import Check
from tutor.classroom.rubric.run_checks import InspectCheck
from tutor.classroom.rubric.subjects import EitherCheck

UNHEALTHY_IN_VERSION_1 = {
    *("not-event-file", "corrupt", "non-finite", "truncated", "empty-run", "steps-go-back"),
    *("stuck-step", "concurrent-writers", "not-learning", "not-shown"),
}
SAYS = "inspect_log() finds no fault in the files, the steps or the learning"


def from_version_1(check: Check) -> Check:
    if isinstance(check, EitherCheck):
        return check.with_keys(either=tuple(map(from_version_1, check.either)))
    if isinstance(check, InspectCheck) and check.inspect == ("healthy",):
        others = [code for code in CODES if code not in UNHEALTHY_IN_VERSION_1]
        return check.with_keys(allow=(*check.allow, *others), says=check.written.get("says", SAYS))
    return check
