"""What a ranking is made of. docs/best-run.md describes the columns."""

import statistics
from dataclasses import dataclass
from typing import NamedTuple

from tutor.checks.diagnose.findings import SEVERITIES, Finding
from tutor.checks.rank.measures import Measure, MeasureCurves
from tutor.checks.rank.settings import Settings


class Training(NamedTuple):
    folder: str
    settings: Settings
    findings: list[Finding]  # its errors and warnings, then its notes on the network
    best_step: int | None = None
    best: float | None = None
    last_step: int | None = None
    last: float | None = None


class Row(NamedTuple):
    """One training, or several that differ only in their seed."""

    name: str
    trainings: list[Training]

    @property
    def values(self) -> list[float]:
        return [each.best for each in self.trainings if each.best is not None]

    @property
    def seeds(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float | None:
        return statistics.mean(self.values) if self.values else None

    @property
    def spread(self) -> float | None:
        return statistics.stdev(self.values) if self.seeds > 1 else None

    @property
    def finding(self) -> str | None:
        """The worst. A note is only a doubt, so it says that it is one."""
        found = [finding for each in self.trainings for finding in each.findings]
        if not found:
            return None
        worst = min(found, key=lambda finding: SEVERITIES.index(finding.severity))
        return f"{worst.code} (note)" if worst.severity == "note" else worst.code


@dataclass
class Ranking:
    rows: list[Row]  # the best first, or by name if nothing can rank them
    columns: dict[str, list]
    notes: list[str]  # what the rows are ranked by, and what that can and cannot show
    measure: Measure | None
    curves: MeasureCurves
