"""One exercise's verdict and marks, as the notebook and the feedback page both show them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tutor.locales import later, say, speaking, translated
from tutor.text import printable

LABELS = {"exercise": later("Exercise"), "found": later("Found"), "hint": later("Hint")}


class CheckResult(NamedTuple):
    check: str  # what was asked for
    passed: bool
    found: str  # what the log holds instead


@dataclass(frozen=True)
class CheckLine:
    says: str
    passed: bool | None  # None: by hand, and not marked yet
    found: str = ""  # or the comment on a mark given by hand
    worth: float | None = None
    earned: float = 0
    hidden: bool = False
    by_hand: str = ""
    hint: str = ""

    @property
    def aside(self) -> str:
        """Such as `hidden, 0 of 2 points`."""
        parts = []
        if self.hidden:
            parts.append("hidden")
        if self.by_hand:
            parts.append("marked by hand")
        if self.worth is not None:
            earned = "up to" if self.passed is None else f"{self.earned:g} of"
            parts.append(f"{earned} {_points(self.worth)}")
        return ", ".join(parts)


@dataclass(frozen=True, repr=False)
class ExerciseResult:
    """What `check_exercise()` found. It shows itself, and is true when the exercise passed."""

    exercise: str
    title: str
    lines: list[CheckLine]
    problem: str  # why there was nothing to check
    hint: str
    max_score: float
    shared: float  # earned when all checks without marks of their own pass
    withheld: float | None  # the marks of checks that only the instructor has
    locale: str | None = None  # the human language that it is written in
    age: str = field(default="", compare=False)  # when the log was written
    unchanged: bool = field(default=False, compare=False)  # no cell wrote it since the last check
    is_brief: bool = field(default=False, compare=False)  # it explains one fault at a time

    @property
    def checks(self) -> list[CheckResult]:
        judged = (line for line in self.lines if not line.by_hand)
        return [CheckResult(line.says, bool(line.passed), line.found) for line in judged]

    @property
    def is_judged(self) -> bool:
        return bool(self.checks)

    @property
    def passed(self) -> bool:
        return self.is_judged and all(check.passed for check in self.checks)

    @property
    def score(self) -> float:
        return round(self.shared_score + sum(line.earned for line in self.lines), 6)

    @property
    def shared_score(self) -> float:
        return self.shared if all(line.passed for line in self.lines if line.worth is None) else 0.0

    @property
    def unmarked(self) -> list[str]:
        return [line.by_hand for line in self.lines if line.passed is None]

    def with_hand_mark(
        self, name: str, points: float | None, comment: str = ""
    ) -> "ExerciseResult":
        def marked(line: CheckLine) -> CheckLine:
            if points is None:
                return replace(line, found=comment)
            return replace(line, found=comment, passed=points == line.worth, earned=points)

        lines = [marked(line) if line.by_hand == name else line for line in self.lines]
        return replace(self, lines=lines)

    def __bool__(self) -> bool:
        return self.passed

    @property
    def _labels(self) -> dict[str, str]:
        with speaking(self.locale):
            labels = {name: translated(label) for name, label in LABELS.items()}
            return labels | {"verdict": self._verdict()}

    def _verdict(self) -> str:
        if self.problem:
            return say("no log to check")
        if not self.is_judged:
            is_open = self.unmarked or self.withheld is not None
            return say("your instructor will mark it") if is_open else say("marked by hand")
        if self.passed:
            is_all = self.withheld is None and len(self.checks) == len(self.lines)
            return say("passed") if is_all else say("the checks here pass")
        done = sum(check.passed for check in self.checks)
        return say("not yet, {done} of {all} checks pass", done=done, all=len(self.checks))

    @property
    def _marks(self) -> str:
        """Empty for an exercise that earns all or nothing."""
        if self.withheld is None and all(line.worth is None for line in self.lines):
            return ""
        return f"{self.score:g} of {_points(self.max_score)}"

    @property
    def _shown(self) -> Iterator[CheckLine]:
        """Later faults mostly follow from the first, unless their checks earn marks alone."""
        first = next((line for line in self.lines if line.passed is False), None)
        for line in self.lines:
            is_told = not self.is_brief or line is first or line.worth is not None
            yield line if is_told else replace(line, found="")

    @property
    def _notes(self) -> Iterator[str]:
        if self._marks and self.shared:
            earned = f"{self.shared_score:g} of {_points(self.shared)}"
            yield f"The checks that show no points count together: {earned}."
        if self.withheld is not None:
            worth = f", for {_points(self.withheld)}" if self.withheld else ""
            yield f"Your instructor has more checks{worth}."

    def __repr__(self) -> str:
        title = f" ({self.title})" if self.title else ""
        marks = f"; {self._marks}" if self._marks else ""
        labels = self._labels
        text = [f"{labels['exercise']} {self.exercise}{title}: {labels['verdict']}{marks}"]
        if self.problem:
            text.append(f"  {self.problem}")
        for line in self._shown:
            box = {True: "x", False: " ", None: "?"}[line.passed]
            text.append(f"  [{box}] {line.says}" + (f" ({line.aside})" if line.aside else ""))
            if line.found:
                text.append(f"      {'Comment' if line.by_hand else labels['found']}: {line.found}")
        text += [f"  {note}" for note in self._notes]
        if self.hint:
            text.append(f"  {labels['hint']}: {self.hint}")
        if self.age:
            text.append(f"  {self.age}")
        return "\n".join(map(printable, text))

    def _repr_html_(self) -> str:
        from tutor.views.pages import render

        return render("exercise.html", result=self)


def _points(number: float) -> str:
    return f"{number:g} point{'' if number == 1 else 's'}"
