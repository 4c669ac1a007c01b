"""What a comparison finds. docs/validate.md lists the codes."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Difference:
    code: str
    message: str
    run: str | None = None  # A's name for it, if A has one; so too for the tag
    tag: str | None = None
    step: int | None = None  # the first at which the logs differ in this tag
    a: str | None = None  # what each log has there
    b: str | None = None


@dataclass(frozen=True)
class Cause:
    code: str
    message: str
    fix: str


@dataclass
class Comparison:
    a: str
    b: str
    level: str
    rtol: float
    atol: float
    differences: list[Difference] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    compared: dict[str, int] = field(
        default_factory=lambda: dict.fromkeys(("runs", "tags", "scopes", "points"), 0)
    )
    graph: bool = False  # whether the graphs' ops were to be compared; `compared` then has "ops"

    @property
    def ok(self) -> bool:
        """Whether the logs match, at this level and tolerance."""
        return not self.differences

    @property
    def identical(self) -> bool:
        """Whether values were compared, and every one is the same, bit for bit."""
        is_exact = self.level == "values" and not (self.rtol or self.atol)
        return self.ok and is_exact and self.compared["points"] > 0

    @property
    def first_divergence(self) -> Difference | None:
        """The difference at the earliest step, or else the first difference."""
        stepped = (difference for difference in self.differences if difference.step is not None)
        return next(stepped, self.differences[0] if self.differences else None)

    def __bool__(self) -> bool:
        return self.ok
