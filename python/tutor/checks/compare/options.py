"""How closely to compare, and which parts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from tutor.errors import TutorError

LEVELS = ("tags", "steps", "values")
GRAPH = "graph"  # the name by which tag patterns select a run's graph


@dataclass(frozen=True, kw_only=True)
class Options:
    level: str = "tags"
    rtol: float = 0
    atol: float = 0
    tags: Sequence[str] = ()  # patterns; none means all
    exclude: Sequence[str] = ()
    runs: Mapping[str, str] | Sequence[str] = ()  # A's name to B's, or "A=B" for each

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise TutorError(f"The level must be tags, steps or values, not {self.level!r}.")
        for name, value in (("rtol", self.rtol), ("atol", self.atol)):
            if not (isinstance(value, int | float) and 0 <= value < math.inf):
                raise TutorError(f"{name} must be a number, 0 or more, not {value!r}.")
        if not self.exact and self.level != "values":
            raise TutorError(
                f"rtol and atol are for values, which level '{self.level}' does not compare. "
                "Choose level 'values'."
            )
        for pattern in (*self.tags, *self.exclude):
            if not isinstance(pattern, str):
                raise TutorError(f"A tag pattern must be text, as in 'loss*', not {pattern!r}.")

    @property
    def exact(self) -> bool:
        return not (self.rtol or self.atol)

    def selects(self, tag: str) -> bool:
        wanted = not self.tags or any(matches(tag, pattern) for pattern in self.tags)
        return wanted and not any(matches(tag, pattern) for pattern in self.exclude)

    def close(self, a: float, b: float) -> bool:
        """Within the tolerance. NaN is close to NaN, and an infinity only to itself."""
        return math.isclose(a, b, rel_tol=self.rtol, abs_tol=self.atol) or (a != a and b != b)


def matches(tag: str, pattern: str) -> bool:
    return tag == pattern or fnmatchcase(tag, pattern)
