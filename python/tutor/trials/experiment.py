"""Which trials are run, and in which order."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from tutor.trials import limits
from tutor.trials.changes import changes_for
from tutor.trials.changes.change import Change, Plan
from tutor.trials.log import write_trial
from tutor.trials.task import Task
from tutor.trials.trial import Point, Trainer
from tutor.trials.verdicts import CONTROL, GAIN, NOT_CONFIRMED, Results


class Experiment:
    """`run` may be stopped at any moment. `results` then holds what was finished."""

    def __init__(
        self, task: Task, folder: Path, check_time: Callable[[], None], say: Callable[[str], None]
    ) -> None:
        self.task, self.folder, self.say = task, folder, say
        self.trainer = Trainer(task, check_time)
        self.results = Results([], is_trained=task.steps_trained > 0)

    def run(self) -> None:
        results = self.results
        results.users_model = list(map(self.trainer.score_users_model, limits.SEEDS))
        self._trial(CONTROL)
        if results.is_trained and results.users_error > limits.POOR:
            steps = min(self.task.steps_trained, limits.LONG)
            errors = self._errors_of_the_control(steps, "your training again")
            results.ended_poor = errors[-1] > limits.POOR
        breaks = results.error(CONTROL) == np.inf
        changes = changes_for(replace(self.task, breaks=breaks, ended_poor=results.ended_poor))
        self._race([Plan((change,)) for change in changes], CONTROL)
        self._race(self._combinations(changes), results.winner() or CONTROL)
        if results.winner() is None and limits.POOR < results.error(CONTROL) < np.inf:
            self._train_the_control_long()
            self._learn_by_heart()

    def _race(self, plans: list[Plan], rival: Plan) -> None:
        """A change must gain on every seed, so one seed without a gain is its last."""
        results = self.results
        for plan in plans:
            self._trial(plan)
        for plan in sorted(plans, key=results.error):
            while results.verdict(plan) == NOT_CONFIRMED:
                if not (rival == CONTROL or plan.is_suggested or results.beats(plan, rival)):
                    break
                if len(results.last_points[CONTROL]) == len(results.last_points[plan]):
                    self._trial(CONTROL)
                self._trial(plan)
            if results.verdict(plan) == GAIN:
                self._train_the_control_long()

    def _combinations(self, changes: list[Change]) -> list[Plan]:
        """The best pairs, and all the suggested changes at once, alone and with one more."""
        results, winner = self.results, self.results.winner()
        suggested = tuple(change for change in changes if change.mends)
        if winner and results.error(winner) <= limits.GOOD:
            groups = [suggested]
        else:
            changes = list(filter(self._is_hopeful, changes))
            groups = [*combinations(changes, 2), suggested, *((*suggested, c) for c in changes)]
        if winner and not winner.is_longer:
            groups = [group for group in groups if winner.changes[0] in group or group == suggested]
        plans = dict.fromkeys(Plan(tuple(c for c in changes if c in group)) for group in groups)
        return [p for p in plans if len(p.changes) == len({c.part for c in p.changes}) > 1]

    def _is_hopeful(self, change: Change) -> bool:
        """A change that does harm alone may be right, as scaling is when the rate is tiny."""
        alone, control = Plan((change,)), self.results.error(CONTROL)
        if alone.is_longer:
            return False
        gains = self.results.error(alone) < control - limits.LEAST_GAIN
        return bool(gains or change.mends or change.rate or control > limits.POOR)

    def _trial(self, plan: Plan) -> list[Point]:
        seed = limits.SEEDS[len(self.results.last_points.get(plan, []))]
        points = list(self.trainer.train(plan, seed, plan.steps))
        self._record(plan.words, seed, points, "validation")
        self.results.last_points.setdefault(plan, []).append(points[-1])
        return points

    def _errors_of_the_control(self, steps: int, words: str) -> list[float]:
        """In a training of another length, on the first seed."""
        seed = limits.SEEDS[0]
        points = list(self.trainer.train(CONTROL, seed, steps))
        self._record(words, seed, points, "validation")
        return [point.score.error for point in points]

    def _train_the_control_long(self) -> None:
        results = self.results
        if results.error(CONTROL) == np.inf:
            results.long_control = np.inf  # no model comes back from NaN
        elif results.long_control is None:
            words = f"no change, {limits.LONG} steps"
            results.long_control = min(self._errors_of_the_control(limits.LONG, words))

    def _learn_by_heart(self) -> None:
        batch, seed = self.task.rows.sample(limits.BY_HEART), limits.SEEDS[0]
        points = []
        for point in self.trainer.train(CONTROL, seed, limits.LONG, batch):
            points.append(point)
            if is_learned := point.score.error < limits.LEARNED_BY_HEART:
                break
        self._record("one batch by heart", seed, points, "train")
        self.results.learns_by_heart = is_learned

    def _record(self, words: str, seed: int, points: list[Point], run: str) -> None:
        write_trial(self.folder, words, seed, points, run)
        self.say(f"  error {points[-1].score.error:5.2f}  seed {seed}  {words}")
