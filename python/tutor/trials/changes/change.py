"""What a change is, and a plan of several."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tutor.trials import limits
from tutor.trials.changes.code import Code
from tutor.trials.copies import Edits


def _same(values: Any) -> Any:
    return values


@dataclass(frozen=True, eq=False)
class Change:
    """What it is called, how the user makes it, and what a trial does differently."""

    words: str
    part: str  # two changes of one part are never tried together
    code: Code
    mends: tuple[str, ...] = ()  # the codes of the findings that suggest it
    rows: Callable[[np.ndarray], np.ndarray] = _same
    inputs: Callable[[Any], Any] = _same
    labels: Callable[[Any], Any] = _same
    edits: Edits = ()
    loss: str | None = None
    rate: float | None = None
    steps: int | None = None


Changes = Iterator[Change]


@dataclass(frozen=True)
class Plan:
    """With no changes, it is the control."""

    changes: tuple[Change, ...] = ()

    @property
    def words(self) -> str:
        return "; ".join(change.words for change in self.changes) or "no change"

    @property
    def edits(self) -> Edits:
        return tuple(edit for change in self.changes for edit in change.edits)

    @property
    def loss(self) -> str | None:
        return next((change.loss for change in self.changes if change.loss), None)

    @property
    def rate(self) -> float | None:
        return next((change.rate for change in self.changes if change.rate), None)

    @property
    def steps(self) -> int:
        return next((change.steps for change in self.changes if change.steps), limits.STEPS)

    @property
    def is_longer(self) -> bool:
        """Than the user's own training."""
        return any(change.steps for change in self.changes)

    @property
    def is_suggested(self) -> bool:
        return all(change.mends for change in self.changes)

    @property
    def changes_data(self) -> bool:
        return any({c.rows, c.inputs, c.labels} != {_same} for c in self.changes)

    def rows(self, rows: np.ndarray) -> np.ndarray:
        for change in self.changes:
            rows = change.rows(rows)
        return rows

    def data(self, x: Any, y: Any) -> tuple[Any, Any]:
        for change in self.changes:
            x, y = change.inputs(x), change.labels(y)
        return x, y
