"""How closely to compare, and which parts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tutor.arguments import one_flag, one_number
from tutor.errors import TutorError
from tutor.patterns import matches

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
    graph: bool = False  # also compare what the graphs compute

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise TutorError(f"The level must be tags, steps or values, not {self.level!r}.")
        one_number(self.rtol, "rtol", 0)
        one_number(self.atol, "atol", 0)
        if not self.exact and self.level != "values":
            raise TutorError(
                f"rtol and atol are for values, which level '{self.level}' does not compare. "
                "Choose level 'values'."
            )
        for pattern in (*self.tags, *self.exclude):
            if not isinstance(pattern, str):
                raise TutorError(f"A tag pattern must be text, as in 'loss*', not {pattern!r}.")
        if one_flag(self.graph, "graph") and not self.selects(GRAPH):
            raise TutorError("The graph cannot be both compared and excluded. Drop one of the two.")

    @property
    def exact(self) -> bool:
        return not (self.rtol or self.atol)

    def selects(self, tag: str) -> bool:
        wanted = not self.tags or any(matches(tag, pattern) for pattern in self.tags)
        wanted = wanted or (tag == GRAPH and self.graph)
        return wanted and not any(matches(tag, pattern) for pattern in self.exclude)

    def close(self, a: float, b: float) -> bool:
        """Within the tolerance. NaN is close to NaN, and an infinity only to itself."""
        return math.isclose(a, b, rel_tol=self.rtol, abs_tol=self.atol) or (a != a and b != b)
