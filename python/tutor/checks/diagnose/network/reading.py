"""The one reading of a log that all the rules share."""

import posixpath
import re
from dataclasses import dataclass, field
from functools import cached_property

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network import names
from tutor.checks.diagnose.network.curves import Curve
from tutor.checks.diagnose.network.layers import Layer, read_layers
from tutor.logs import Log, Run

MIN_POINTS = 3
GOOD_ACCURACY = 0.6  # clearly above guessing, even between two classes
_SPLITS = names.TRAINING | names.HELD_OUT


@dataclass
class Training:
    """One network's runs, such as `train/` with `validation/`."""

    runs: list[Run]  # those that hold training data first
    is_contest: bool = False  # a GAN or reinforcement learning
    findings: dict[str, Finding] = field(default_factory=dict)  # by code, as the rules find them

    @cached_property
    def curves(self) -> list[Curve]:
        """Training before held-out data, and a whole loss before its parts."""
        ranked = []
        for run in self.runs:
            for tag, series in run.series.items():
                name = _full_name(run, tag)
                if series.kind == "scalar" and (kind := names.curve_kind(name)):
                    curve = Curve.read(run.name, series, kind, _is_held_out(run.name, tag))
                    found = names.words(name)
                    rank = len(curve) < MIN_POINTS, len(found - names.PLAIN), "loss" not in found
                    ranked.append(((curve.held_out, *rank, -len(curve)), curve))
        return [curve for _, curve in sorted(ranked, key=lambda pair: pair[0]) if curve.values]

    @cached_property
    def losses(self) -> list[Curve]:
        return [c for c in self.curves if c.is_loss and len(c) >= MIN_POINTS]

    @cached_property
    def scores(self) -> list[Curve]:
        """An accuracy and one other score for each kind of data. A regression has no accuracy."""
        scores = [c for c in self.curves if not c.is_loss and len(c) >= MIN_POINTS]
        loss = self.loss
        regression = loss and (loss.kind == "error" or abs(loss.end) < abs(loss.start) / 3)
        chief: dict[tuple[bool, bool], Curve] = {}
        for score in scores:
            if score.highest > 0 and not (loss and regression and _is_idle(score, loss)):
                chief.setdefault((score.kind != "accuracy", score.held_out), score)
        return [chief[key] for key in sorted(chief)]

    @property
    def loss(self) -> Curve | None:
        """The training loss, or a held-out one if there is no other."""
        return next(iter(self.losses), None)

    @property
    def accuracy(self) -> Curve | None:
        return next((c for c in self.scores if c.kind == "accuracy"), None)

    def loss_beside(self, accuracy: Curve) -> Curve | None:
        """The loss on the same data, if it can be a cross entropy."""
        losses = [c for c in self.losses if c.held_out == accuracy.held_out] or self.losses
        return next((c for c in losses if c.kind != "error"), None)

    @cached_property
    def layers(self) -> list[Layer]:
        return read_layers(self.runs)

    def layers_with(self, role: str, looks: int = 1) -> list[Layer]:
        return [layer for layer in self.layers if layer.get(role, looks)]

    @cached_property
    def rates(self) -> list[float]:
        """The learning rate over time, if it was logged."""
        found = (s for run in self.runs for s in run.series.values() if s.kind == "scalar")
        return next((s.scalars() for s in found if names.is_rate(s.tag)), [])

    @cached_property
    def is_range_test(self) -> bool:
        """The rate is multiplied at each step until training breaks. A warm-up adds to it."""
        rates = self.rates
        if not rates:
            found = [n for run in self.runs for n in (posixpath.basename(run.name), *run.series)]
            return any(map(names.RANGE_TEST.search, found))
        first, middle, last = rates[0], rates[len(rates) // 2], rates[-1]
        return 0 < 100 * first <= last == max(rates) and 2 * first < middle < 0.6 * last

    @property
    def rate(self) -> float | None:
        """The learning rate, from a tag, the hyperparameters or the folder's name."""
        given = [v for run in self.runs for k, v in run.hparams.items() if names.is_rate(k)]
        named = re.findall(r"(?i)(?:lr|rate)[_=/ -]?(\d*\.?\d+(?:e-?\d+)?)", self.runs[0].name)
        numbers = self.rates or [v for v in given if isinstance(v, float)] or map(float, named)
        return max(numbers, default=None)

    @property
    def is_stuck(self) -> bool:
        """The rules on curves have found that it does not learn."""
        found = (self.findings.get(code) for code in ("collapsed", "at-chance", "not-learning"))
        return any(finding and finding.severity != "note" for finding in found)

    @property
    def thrives(self) -> bool:
        """The curves show that it learns. It may do neither this nor be stuck."""
        if self.is_stuck or "exploding" in self.findings:
            return False
        if self.scores:
            return any(c.end >= GOOD_ACCURACY or (c.improved and c.gain > 0.1) for c in self.scores)
        return bool(self.loss and self.loss.still_gains(0.05))


def read_trainings(log: Log) -> list[Training]:
    groups: dict[str, list[Run]] = {}
    for run in log.runs.values():
        if any(series.kind in ("scalar", "histogram") for series in run.series.values()):
            groups.setdefault(_family(run.name), []).append(run)
    trainings = {
        family: Training(sorted(runs, key=lambda run: _is_held_out(run.name, "")))
        for family, runs in groups.items()
    }
    rivals = {posixpath.basename(family).lower() for family in groups} in names.RIVALS
    for family, training in trainings.items():
        tags = [_full_name(run, tag) for run in training.runs for tag in run.series]
        is_player = rivals or bool(names.words(family) & names.PLAYERS)
        training.is_contest = is_player or any(map(names.is_contest, tags))
    # A reward that has a run to itself belongs to the losses beside it, above it or below it.
    rewards = [r.name for t in trainings.values() if t.is_contest and not t.curves for r in t.runs]
    places = {*rewards, *(posixpath.dirname(name) or "." for name in rewards)}
    for family, training in trainings.items():
        if places & {family, posixpath.dirname(family) or "."}:
            training.is_contest |= not training.accuracy
    return list(trainings.values())


def _is_idle(score: Curve, loss: Curve) -> bool:
    """Too low or too constant for the loss to be about the same answers."""
    constant = min(score.values[1:]) == max(score.values[1:])
    too_low = 0 <= loss.end < 0.5 * (1 - score.end) or loss.kind == "error"
    return score.end < 0.008 or (too_low and (constant or score.end < 0.07))


def _split_part(run_name: str) -> str:
    """The last folder that says which data the run is about."""
    return next((p for p in reversed(run_name.split("/")) if names.words(p) & _SPLITS), "")


def _family(run_name: str) -> str:
    """`a/train`, `a/validation` and `a/Loss_val` all belong to `a`."""
    parts = [] if run_name == "." else run_name.split("/")
    if part := _split_part(run_name):
        known = _SPLITS | names.MEASURES
        pieces = re.split(r"[_ -]", part)
        rest = [p for p in pieces if not (p.isalpha() and names.words(p) <= known)]
        parts[len(parts) - 1 - parts[::-1].index(part)] = "_".join(rest)
    return "/".join(filter(None, parts))


def _is_held_out(run_name: str, tag: str) -> bool:
    found = names.words(tag) & _SPLITS or names.words(_split_part(run_name))
    return bool(found & names.HELD_OUT)


def _full_name(run: Run, tag: str) -> str:
    """PyTorch's add_scalars("loss", {"real": ...}) writes the tag `loss` to the run `loss_real`."""
    folder = posixpath.basename(run.name)
    return folder if folder.startswith(f"{tag.rpartition('/')[2]}_") else tag
