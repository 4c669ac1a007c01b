"""The facts about one training that the rules may use: its set-up, its curves and its layers."""

import math
import posixpath
from dataclasses import dataclass
from functools import cached_property

from tutor.checks.diagnose import tags
from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.curves import Curve
from tutor.checks.diagnose.network.layers import Layer, read_layers
from tutor.checks.diagnose.trainings import full_name, is_held_out, trainings
from tutor.logs import Log, Run, set_up
from tutor.logs.set_up import Data, Language, LayerFacts, Numbers, Output, SetUp

_NO_RECORD = SetUp([], [], {}, {}, "", Data([], [], []), is_whole=False)


@dataclass(frozen=True)
class Evidence:
    runs: list[Run]  # such as `train` with `validation`; those with training data come first
    record: SetUp = _NO_RECORD  # of the last fit()
    language: Language = "Python"
    is_gan_or_agent: bool = False  # a GAN or reinforcement learning
    folder: str = "."

    @cached_property
    def _all_curves(self) -> list[Curve]:
        """Training before held-out data, and a whole loss before its parts."""
        ranked = []
        for run in self.runs:
            for tag, series in run.series.items():
                name = full_name(run.name, tag)
                if series.kind == "scalar" and (kind := tags.curve_kind(name)):
                    curve = Curve.read(run.name, series, kind, is_held_out(run.name, tag))
                    found = tags.words(name)
                    is_short = len(series) < limit.FEWEST_POINTS
                    rank = is_short, len(found - tags.PLAIN), "loss" not in found, -len(series)
                    ranked.append(((curve.held_out, *rank), curve))
        return [curve for _, curve in sorted(ranked, key=lambda pair: pair[0])]

    @cached_property
    def curves(self) -> list[Curve]:
        return [curve for curve in self._all_curves if curve.values]

    @property
    def first_loss(self) -> Curve | None:
        """However few of its values are finite."""
        return next((curve for curve in self._all_curves if curve.is_loss), None)

    @cached_property
    def trends(self) -> list[Curve]:
        return [curve for curve in self.curves if len(curve) >= limit.FEWEST_POINTS]

    @cached_property
    def loss(self) -> Curve | None:
        """The training loss, or a held-out one if there is no other."""
        return next((curve for curve in self.trends if curve.is_loss), None)

    @cached_property
    def score(self) -> Curve | None:
        """The accuracy, or else another score. A regression's accuracy means nothing."""
        is_regression = self.loss and self.loss.kind == "error" or self.has_amounts
        scores = [c for c in self.trends if not c.is_loss and c.highest and not is_regression]
        return min(scores, key=lambda curve: curve.kind != "accuracy", default=None)

    def twin(self, own: Curve | None) -> Curve | None:
        """For a training curve, the same measure on held-out data."""
        twins = (c for c in self.trends if own and c.held_out > own.held_out and c.kind == own.kind)
        return next(twins, None)

    @property
    def held_out_loss(self) -> Curve | None:
        return next((curve for curve in self.curves if curve.is_loss and curve.held_out), None)

    def progress(self, tag: str) -> Curve | None:
        """One of the callback's own measurements. Its last values may not have been finite."""
        found = (run for run in self.runs if self.has_record and tag in run.series)
        return next((Curve.read(run.name, run.series[tag], "error", False) for run in found), None)

    @cached_property
    def layers(self) -> list[Layer]:
        return read_layers(self.runs)

    def layers_with(self, role: str, looks: int = 1) -> list[Layer]:
        return [layer for layer in self.layers if layer.get(role, looks)]

    @property
    def has_record(self) -> bool:
        return self.record is not _NO_RECORD

    def facts_of(self, layer: Layer) -> LayerFacts | None:
        return next((facts for facts in self.record.layers if facts.name == layer.name), None)

    @property
    def outputs(self) -> list[tuple[Output, Numbers]]:
        """Each output whose labels are known."""
        pairs = zip(self.record.outputs, self.record.data.labels, strict=False)
        return [(output, labels) for output, labels in pairs if labels]

    @property
    def has_amounts(self) -> bool:
        """The labels are those of a regression."""
        kinds = [output.is_distance and not labels.whole for output, labels in self.outputs]
        return bool(kinds) and all(kinds)

    def baseline(self, held_out: bool) -> float | None:
        """The loss of the best constant answer, if a logged loss below it is a real gain."""
        data = self.record.held_out if held_out else self.record.data
        return data.constant if data and self.record.logged_loss != "other" else None

    @cached_property
    def error_ratio(self) -> float | None:
        """The last loss, where that of the best constant answer counts as 1."""
        if (measured := self.progress(set_up.ERROR_RATIO)) is None:
            return None
        if measured.breaks_at is not None:
            return math.inf
        # The logged loss covers all rows, but it holds dropout too.
        constant, loss = self.baseline(held_out=False), self.first_loss
        ratio = measured.values[-1]
        if self.record.batches.keys() & {"class_weight", "sample_weight"}:
            return ratio if ratio < limit.LEARNS else None  # weights raise it on purpose
        if not self.record.is_whole:  # so may a dataset, and one batch is a small sample
            has_fallen = loss and loss.gain > limit.LARGE_SHARE * loss.start
            return None if has_fallen and ratio > limit.NO_BETTER else ratio
        return (
            min(ratio, loss.values[-1] / constant)
            if loss and constant and loss.lowest >= 0
            else ratio
        )

    @property
    def beats_constant(self) -> bool:
        return (self.error_ratio or 0) < limit.NO_BETTER or self.beats_commonest(held_out=False)

    def beats_commonest(self, held_out: bool) -> bool:
        """A loss can be high for other reasons, such as a few very sure mistakes."""
        shares = _commonest(self.record.held_out if held_out else self.record.data)
        scores = (c for c in self.curves if c.kind == "accuracy" and c.held_out == held_out)
        return any(c.values[-1] > share + limit.CLEAR_CHANGE for c in scores for share in shares)

    @property
    def is_solved(self) -> bool:
        """On held-out data too, if the log can show that."""
        if self.error_ratio is None or self.error_ratio >= limit.SOLVED:
            return False
        score, loss = self.twin(self.score), self.held_out_loss
        if score and score.kind == "accuracy" and self.record.logged_loss != "mean":
            by_constant = max(_commonest(self.record.data), default=0)
            return 1 - score.end < limit.SOLVED * (1 - by_constant)
        constant = self.baseline(held_out=True) or self.baseline(held_out=False)
        return not (loss and constant) or loss.lowest < limit.SOLVED * constant

    @cached_property
    def thrives(self) -> bool:
        """The log shows that it learns well. A training that does not may still be sound."""
        if self.error_ratio is not None:
            return self.error_ratio < limit.LEARNS
        if score := self.score:
            is_good = score.last[-1] >= limit.GOOD_SCORE or score.gain > limit.CLEAR_CHANGE
            return is_good and not (score.is_still(since=1) and score.end < 1)
        return bool(self.loss and self.loss.improved and self.loss.still_gains)

    @cached_property
    def is_range_test(self) -> bool:
        """The logged rate is multiplied at each step until training breaks. A warm-up adds."""
        found = (s for run in self.runs for s in run.series.values() if s.kind == "scalar")
        rates = next((series.scalars() for series in found if tags.is_rate(series.tag)), [0])
        first, middle, last = rates[0], rates[len(rates) // 2], rates[-1]
        return 0 < first < middle < limit.BENT_RATE * (first + last) / 2 and last == max(rates)


def read_evidence(log: Log) -> list[Evidence]:
    families: dict[str, list[Run]] = {}
    for folder, runs in trainings(log).items():
        if judged := list(filter(_can_be_judged, runs)):
            families[folder] = judged
    unjudged = _gans_and_agents(families)
    found = []
    for family, runs in families.items():
        runs.sort(key=lambda run: is_held_out(run.name))
        recorder = next(filter(set_up.has_set_up, runs), runs[0])
        *_, record = _NO_RECORD, *set_up.read_set_ups(recorder)
        language = set_up.language_of(recorder)
        found.append(Evidence(runs, record, language, family in unjudged, family))
    return found


def _can_be_judged(run: Run) -> bool:
    kinds = {series.kind for series in run.series.values()}
    return bool(kinds & {"scalar", "histogram"}) or set_up.has_set_up(run)


def _commonest(data: Data | None) -> list[float]:
    """The share of the commonest class, for each output that has classes."""
    return [max(y.shares.values()) for y in data.labels if y and y.shares] if data else []


def _gans_and_agents(families: dict[str, list[Run]]) -> set[str]:
    """The players may have a run each, and so may the reward. Those runs then lie side by side."""
    found, places = set(), dict[str, list[str]]()
    for family, runs in families.items():
        names = [full_name(run.name, tag) for run in runs for tag in run.series]
        losses = [n for n in names if tags.curve_kind(n) == "loss" or n.startswith(("G_", "D_"))]
        is_agent = any(map(tags.is_of_an_agent, names))
        if is_agent or tags.has_two_players(losses):
            found.add(family)
        places.setdefault(posixpath.dirname(family), []).append(family)
        if is_agent and not losses:
            found |= {f for f in families if posixpath.dirname(family) in (f, posixpath.dirname(f))}
    for siblings in places.values():
        if len(siblings) == 2 and tags.has_two_players(map(posixpath.basename, siblings)):
            found.update(siblings)
    return found
