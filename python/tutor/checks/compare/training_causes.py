"""Likely causes that only the course of a training reveals."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from tutor.checks.compare.points import Pair
from tutor.checks.compare.result import Cause
from tutor.checks.compare.sides import A, B
from tutor.checks.compare.tracks import Track
from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.network import examine
from tutor.logs import Log, Run

_LONGEST = 100_000  # points of a curve, past which a guess is not worth the wait
_SOON = 3  # logged steps


def training_causes(a: Log, b: Log, pairs: list[Pair]) -> Iterator[Cause]:
    unequal = [pair for pair in pairs if pair.first_unequal is not None]
    if unequal:
        yield from _lost_at_resume(min(unequal, key=lambda pair: pair.first_unequal or 0))
    if any(pair.a.kind == "scalar" for pair in unequal):
        yield from _wrong_loss(a, b)


def _lost_at_resume(pair: Pair) -> Iterator[Cause]:
    """The logs agree until one of them is resumed. Both may be, so A or B is not always known."""
    parts = pair.first_unequal
    assert parts is not None
    resumed = {side: _resumed_before(track, parts) for side, track in ((A, pair.a), (B, pair.b))}
    found = {side: step for side, step in resumed.items() if step is not None}
    if not found:
        return
    step, who = max(found.values()), " and ".join(found)
    where = f"The logs agree until {who} start{'s' * (len(found) == 1)} again, in a new file or "
    where += f"after a restart, at step {step}, and they part at step {parts}."
    if parts > step:
        why = "The weights seem to be restored, so suspect the optimizer's state."
    else:
        why = "Suspect what was not restored: the optimizer's state, or the weights themselves."
    yield Cause(
        "optimizer-lost",
        f"{where} {why}",
        "Save and restore the optimizer with the model: tf.train.Checkpoint(model=model, "
        "optimizer=optimizer). If you do, check the order of the data and the random state.",
    )


def _resumed_before(track: Track, parts: int) -> int | None:
    """The step at which the tag goes on after a break, if that is soon before `parts`."""
    if not track.breaks:
        return None
    steps, positions = track.series.steps, track.series.positions
    for position in reversed(track.breaks):
        index = bisect_left(positions, position)
        if index and parts in steps[index : index + _SOON] and steps[0] < steps[index] <= parts:
            return steps[index]
    return None


def _wrong_loss(a: Log, b: Log) -> Iterator[Cause]:
    """What `tutor inspect` finds in the loss of one log and not of the other."""
    found = {A: _loss_mismatch(a), B: _loss_mismatch(b)}
    for side, finding in found.items():
        if finding and not all(found.values()):
            message = f"Only the loss of {side} looks wrong. {finding.message}"
            yield Cause(finding.code, message, finding.fix)


def _loss_mismatch(log: Log) -> Finding | None:
    curves = Log(log.path, {name: _curves(run) for name, run in log.runs.items()})
    return next((f for f in examine(curves).findings if f.code == "loss-mismatch"), None)


def _curves(run: Run) -> Run:
    kinds = ("scalar", "text")  # the record of the set-up is a text
    short = {t: s for t, s in run.series.items() if s.kind in kinds and len(s) <= _LONGEST}
    return replace(run, series=short)
