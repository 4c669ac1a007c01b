"""What the trials have shown so far, and the verdict on each change."""

from dataclasses import dataclass, field

import numpy as np

from tutor.trials import limits
from tutor.trials.changes.change import Plan
from tutor.trials.scoring import Score, beats
from tutor.trials.trial import Point

CONTROL = Plan()
# docs/try-fixes.md says what each verdict means.
BROKEN, FASTER, TOO_SHORT = "was broken", "learns faster", "was too short"
GAIN, NOT_CONFIRMED, CANNOT_TELL = "clear gain", "not confirmed", "cannot tell"


@dataclass
class Results:
    # The user's model has probably trained on the held-out rows, so this score flatters it.
    users_model: list[Score]  # each list has an item for each seed that was tried
    is_trained: bool
    ended_poor: bool = False  # the user's training did, and so does a fresh copy with its steps
    last_points: dict[Plan, list[Point]] = field(default_factory=dict)  # in the order tried
    long_control: float | None = None  # its lowest error on the first seed, with many more steps
    learns_by_heart: bool | None = None
    stopped: str = ""  # why the trials did not finish

    @property
    def users_error(self) -> float:
        return float(np.mean([score.error for score in self.users_model]))

    def scores(self, plan: Plan) -> list[Score]:
        return [point.score for point in self.last_points[plan]]

    def error(self, plan: Plan) -> float:
        return float(np.mean([score.error for score in self.scores(plan)]))

    def beats(self, plan: Plan, other: Plan) -> bool:
        return beats(self.scores(plan), self.scores(other))

    def beats_users_model(self, plan: Plan) -> bool:
        return beats(self.scores(plan), self.users_model)

    def verdict(self, plan: Plan) -> str:
        points = self.last_points[plan]
        if any(point.failure for point in points):
            return "cannot train"
        if plan == CONTROL:
            return "control"
        # The user's training may be shorter than the control's, so more steps are set against it.
        if not (self.beats_users_model(plan) if plan.is_longer else self.beats(plan, CONTROL)):
            return "no clear gain"
        if len(points) < len(limits.SEEDS):
            return NOT_CONFIRMED
        if plan.is_longer:
            return TOO_SHORT
        if self.long_control is None:
            return GAIN
        start, end = min(self.scores(CONTROL)[0].error, 1), self.scores(plan)[0].error
        if start - self.long_control > limits.CATCHES_UP * (start - end):
            return FASTER
        if self.beats_users_model(plan):
            return BROKEN
        # The user's model may have learned in a way that no trial has, as from loaded weights.
        return GAIN if plan.is_suggested else CANNOT_TELL

    def helps(self, plan: Plan) -> bool:
        """Speed counts only against a known mistake or a poor training, and if it beats that."""
        verdict = self.verdict(plan)
        if verdict == GAIN and plan.is_suggested:
            return True
        if verdict in (FASTER, GAIN):
            return (plan.is_suggested or self.ended_poor) and self.beats_users_model(plan)
        return verdict in (BROKEN, TOO_SHORT)

    def winner(self) -> Plan | None:
        """The first that helps, known causes first. Once the error is low, only they oust it."""
        helping = sorted(filter(self.helps, self.last_points), key=lambda p: not p.is_suggested)
        for plan in helping:
            rivals = [x for x in helping if x.is_suggested or self.error(plan) > limits.GOOD]
            if not any(self.beats(rival, plan) for rival in rivals):
                return plan
        return None
