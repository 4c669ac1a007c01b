"""`held-out-differs` and `overfitting`: why held-out data scores worse than the training data."""

from statistics import median

from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.curves import Curve
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.wording import Observation, Observations


def by_record(evidence: Evidence) -> Observations:
    record = evidence.record
    if not (record.held_out and record.is_whole):
        return
    fix = "split" if "validation_split" in record.batches else "fix"
    for own, other in zip(record.data.labels, record.held_out.labels, strict=False):
        if not (own and other and own.shares and other.shares):
            if own and other and fix == "split" and (other.low > own.high or other.high < own.low):
                yield Observation("other-numbers", about="labels", own=own, held_out=other, fix=fix)
            continue
        more = {kind: share - own.shares.get(kind, 0) for kind, share in other.shares.items()}
        is_shifted = sum(gap for gap in more.values() if gap > 0) > limit.OTHER_SHARES
        kind = max(more, key=more.__getitem__)
        is_sure = more[kind] ** 2 * other.shape[0] > limit.SURE**2 * other.shares[kind]
        if is_sure and (is_shifted or (fix == "split" and len(other.shares) == 1)):
            shares = {"own": own.shares.get(kind, 0), "held_out": other.shares[kind]}
            yield Observation("other-classes", kind=kind, fix=fix, **shares)


def other_scale(evidence: Evidence) -> Observations:
    """A few large values can change the spread too, so the held-out loss must show harm."""
    data, loss, other_loss = evidence.record.held_out, evidence.first_loss, evidence.held_out_loss
    if not (data and loss and other_loss and evidence.record.is_whole):
        return
    is_harmed = other_loss.values[-1] > limit.WORSE_DATA * loss.values[-1]
    fix = "split" if "validation_split" in evidence.record.batches else "fix"
    for own, other in zip(evidence.record.data.inputs, data.inputs, strict=False):
        if not (own and other and other.shape[0] >= limit.FEWEST_ROWS and is_harmed):
            continue
        if max(own.sd, other.sd) > limit.OTHER_SCALE * min(own.sd, other.sd):
            facts = {"about": "inputs", "own": own, "held_out": other, "fix": fix}
            yield Observation("other-numbers", other_loss, loss, **facts)


def by_curves(evidence: Evidence) -> Observations:
    """In its first epoch a model meets each row for the first time, as it does held-out rows."""
    score, loss = evidence.score, evidence.loss
    other_score, other_loss = evidence.twin(score), evidence.twin(loss)
    kinds = {layer.kind for layer in evidence.record.layers}
    fix = "norm" if not kinds or "BatchNormalization" in kinds else "fix"
    if score and other_score:
        if score.end - other_score.end < limit.WIDE_GAP:
            return
        is_below_the_start = other_score.end < score.start - limit.CLEAR_CHANGE
        is_below_the_start &= not other_score.still_gains
        # Overfitting would raise the held-out loss too.
        falls_alone = other_score.end < other_score.best[1] - limit.CLEAR_CHANGE
        falls_alone &= bool(other_loss and other_loss.still_gains)
        was_never_close = score.end - other_score.best[1] > limit.CLEAR_CHANGE
        if was_never_close and (is_below_the_start or falls_alone):
            yield Observation(
                "other-curves", other_score, score, step=score.steps[0], own=score, fix=fix
            )
    if not (loss and other_loss and loss.improved and loss.start > 0):
        return
    # One that falls as the training loss does may only be a sum, where the other is a mean.
    falls_too = other_loss.start > limit.WORSE_DATA * other_loss.end
    if other_loss.lowest > limit.WORSE_DATA * loss.start and not falls_too:
        yield Observation("other-curves", other_loss, loss, step=loss.steps[0], own=loss, fix=fix)


def overfitting(evidence: Evidence) -> Observations:
    score = evidence.twin(evidence.score)
    for own in (evidence.loss, evidence.score):
        if not (own and (held_out := evidence.twin(own))):
            continue
        (turn, best), sign = held_out.best, 1 if own.is_loss else -1
        last = median(held_out.values[-2 * held_out.block :])
        needed = limit.OVERFIT_LOSS * abs(best) if own.is_loss else limit.OVERFIT_SCORE
        then = _at_that_time(own, held_out, turn)
        is_worse = sign * (last - best) > max(
            needed, held_out.best_error, limit.LEAST_GAIN * held_out.gain
        )
        if not is_worse or sign * (then - own.end) < 0:
            continue
        facts = {"own": own, "turn": turn, "best": best, "last": last, "then": then}
        # A loss also rises when a model that gets better grows too sure of its few mistakes.
        if not score or score.best[1] <= _at_that_time(score, held_out, turn) + limit.LEAST_GAIN:
            yield Observation("overfits", held_out, own, step=turn, severity="note", **facts)
        elif not score.still_gains:
            step = score.best[0]
            yield Observation(
                "overfits", held_out, score, step=step, severity="note", fix="score", **facts
            )


def _at_that_time(curve: Curve, other: Curve, step: int) -> float:
    """Two runs may count steps in different ways, so this goes by the share of their length."""
    share = (step - other.steps[0]) / (other.steps[-1] - other.steps[0] or 1)
    return curve.smooth[round(share * (len(curve.smooth) - 1))][1]
