"""`exploding` and `collapsed`: numbers that grow too large, and learning that is lost."""

import math
from bisect import bisect_left
from heapq import nlargest
from statistics import median

from tutor.checks.diagnose import tags
from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.curves import Curve, mean, scatter
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.wording import Observation, Observations
from tutor.logs.set_up import ERROR_RATIO, WEIGHTS_MOVED


def large_start(evidence: Evidence) -> Observations:
    record = evidence.record
    for output, constant in zip(record.outputs, record.data.constant_loss, strict=False):
        is_large = constant and (output.first_loss or 0) > limit.SPIKE * constant
        if is_large and output.is_cross_entropy and not evidence.thrives:
            yield Observation("large-start", first=output.first_loss, constant=constant)


def loss_grows(evidence: Evidence) -> Observations:
    loss, score = evidence.first_loss, evidence.score
    # A loss that is summed over the steps grows too, but the score is then good.
    if not loss or (score and evidence.thrives and loss.highest < limit.HUGE_LOSS):
        return
    # One easy batch at the start must not make all later ones look large.
    base = max(loss.values[0], loss.start, limit.LOW_LOSS if score else 0)
    ending = loss.values[-1] if loss.breaks_at else min(median(loss.last), loss.smooth[-1][1])
    has_spike = loss.highest > limit.SPIKE * base and loss.end > limit.LOST_GAIN * base
    if has_spike and loss.block > 1:  # one hard batch is no explosion
        has_spike = nlargest(2, loss.values)[1] > limit.GROWTH * base
    if base > 0 and (ending > limit.GROWTH * base or has_spike):
        step = next(s for s, value in zip(loss.steps, loss.values, strict=True) if value > 2 * base)
        yield Observation("loss-grows", loss, step=step, first=loss.values[0])
    # With one point for each epoch, it may all have happened before the first point.
    is_wild = loss.breaks_at is not None or loss.highest > limit.GROWTH * loss.lowest
    classifies = loss.kind == "cross entropy" or (score and score.noise)
    is_no_sum = loss.tag == "epoch_loss" or not evidence.thrives  # Keras logs a mean
    if classifies and is_wild and is_no_sum and base > limit.HUGE_LOSS and not evidence.has_record:
        yield Observation("loss-grows", loss, step=loss.steps[0], first=loss.values[0])


def layer_grows(evidence: Evidence) -> Observations:
    for role in ("weights", "gradients"):
        for layer in evidence.layers_with(role, looks=2):
            tensor = layer.tensors[role]
            first, last = tensor.looks[0].size, tensor.looks[-1].size
            if last > limit.LAYER_GROWTH * max(first, 1) and not evidence.thrives:
                step = next(look.step for look in tensor.looks if look.size**2 >= first * last)
                facts = {"about": role, "label": layer.label, "first": first, "last": last}
                yield Observation("layer-grows", tensor, step=step, layer=layer.name, **facts)


def breaks_inside(evidence: Evidence) -> Observations:
    moved = evidence.progress(WEIGHTS_MOVED)
    if moved is not None and moved.breaks_at is not None and evidence.record.is_whole:
        yield Observation("breaks-inside", moved, step=moved.breaks_at)


def collapsed(evidence: Evidence) -> Observations:
    loss, score, error = evidence.loss, evidence.score, evidence.progress(ERROR_RATIO)
    if error and error.lowest > limit.NO_BETTER:
        return  # it never learned
    held_out = evidence.twin(loss)
    if loss and held_out and held_out.best[0] >= loss.steps[-1]:
        return  # it ends at its best, so the last training batches were only hard ones
    least = limit.LARGE_SHARE if score else limit.LOST_GAIN  # a score can confirm that it learned
    loss_fell = _fall(loss, _needed_rise(loss, least)) if loss and not loss.held_out else None
    if score and (not score.held_out or not loss or loss_fell is not None):
        step = _fall(score, max(limit.LARGE_SHARE * score.best[1], limit.CLEAR_CHANGE))
        yield from _lost(score, loss, step)
    # Where one class is much the commonest, losing everything costs little accuracy.
    if loss and (
        not score or (score.best[1] > limit.FAIR_SCORE and median(loss.last) > loss.start)
    ):
        yield from _lost(loss, score, loss_fell)


def _needed_rise(loss: Curve, least: float) -> float:
    """Much of what it had gained, which must be at least that share of its start."""
    best = loss.best[1]
    luck = loss.best_error if loss.block > 1 else 0
    if best <= 0 or loss.start - best < least * loss.start + luck:
        return math.inf
    return limit.LOST_GAIN * max(loss.start - best, best)


def _fall(curve: Curve, needed: float) -> int | None:
    """The step from which the curve is worse than its best by about `needed`."""
    sign, (best_step, best) = 1 if curve.is_loss else -1, curve.best
    lost = sign * (median(curve.last) - best)
    if lost <= needed:
        return None
    step = curve.since(lambda value: sign * (value - best) > needed / 2)
    index = bisect_left(curve.steps, step)
    before, after = curve.values[index // 2 : index], curve.values[index:]
    if curve.block > 1:  # the best of many noisy blocks is partly luck, so compare the levels
        lost = sign * (mean(after) - mean(before or after))
    is_clear = lost > max(needed / 2, limit.SURE * scatter(before))
    # Where the steps went back, another training may have taken the curve over.
    return step if is_clear and step > best_step and step not in curve.seams else None


def _lost(curve: Curve, other: Curve | None, step: int | None) -> Observations:
    if step is not None:
        (at, best), last = curve.best, median(curve.last)
        yield Observation("collapsed", curve, other, step=step, best_step=at, best=best, last=last)


def beaten_generator(evidence: Evidence) -> Observations:
    """The one end of a GAN that its losses do show."""
    maker, judge = (
        next((c for c in evidence.trends if c.is_loss and tags.words(c.tag) & player), None)
        for player in (tags.GENERATOR, tags.DISCRIMINATOR)
    )
    if maker and judge and judge.lowest >= 0 and judge.end < limit.BEATEN and maker.gain < 0:
        step = judge.since(lambda value: value < limit.BEATEN)
        yield Observation("beaten-generator", judge, maker, step=step, generator=maker)
