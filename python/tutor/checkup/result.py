"""`doctor`: the state of the set-up, as a value and as text. R/doctor.R prints the same way."""

import textwrap
from dataclasses import dataclass

from tutor.checkup.packages import Check
from tutor.checkup.setup import all_checks
from tutor.text import count, printable


@dataclass(repr=False)
class Checkup:
    """Each of the `checks` has a name, a status (ok, note or problem), a detail and a fix."""

    checks: list[Check]

    @property
    def healthy(self) -> bool:
        return all(check.status != "problem" for check in self.checks)

    def __repr__(self) -> str:
        lines = []
        for name, status, detail, fix in self.checks:
            lines += textwrap.wrap(
                printable(f"{status:8}{name}: {detail}"),
                width=100,
                subsequent_indent=" " * 10,
                break_long_words=False,
                break_on_hyphens=False,
            )
            if fix:  # on one line, to be copied
                lines.append(f"{'':10}Fix: {printable(fix)}")
        problems = sum(check.status == "problem" for check in self.checks)
        verdict = f"Found {count(problems, 'problem')}." if problems else "All is well."
        return "\n".join([*lines, "", verdict])


def doctor() -> Checkup:
    """Check Python, TensorFlow, R, Jupyter and the data. The result prints each problem's fix."""
    return Checkup(all_checks())
