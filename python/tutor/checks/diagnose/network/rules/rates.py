"""The learning rate, as shown by how far the weights move."""

import math

from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.wording import Observation, Observations
from tutor.logs.set_up import ERROR_RATIO, WEIGHTS_MOVED

# Rates that usually work, where that is not 0.001. Keras's defaults are far lower for some.
USUAL_RATES = {"SGD": 0.01, "Adagrad": 0.01, "Ftrl": 0.01, "Adadelta": 1.0, "Lion": 0.0001}


def usual_rate(optimizer: str) -> float:
    return USUAL_RATES.get(optimizer, 0.001)


def too_high(evidence: Evidence) -> Observations:
    """A sound training can take long steps too, so this needs a symptom."""
    rate, usual = _rates(evidence)
    # Units that die in the first few steps stop the weights before they have moved far.
    has_killed = _lost_units(evidence) > limit.LOST_UNITS and not evidence.beats_constant
    is_far_above = (rate or 0) > limit.FAR_ABOVE * usual
    yield from _long_steps(evidence, 0 if has_killed and is_far_above else limit.FAST_STEP)


def does_harm(evidence: Evidence) -> Observations:
    """Very long steps need less of a symptom: a poor loss, or some lost units."""
    is_harmed = _lost_units(evidence) > limit.LOST_UNITS or (evidence.error_ratio or 0) > 1
    if is_harmed and not evidence.is_solved:
        yield from _long_steps(evidence, limit.HARMFUL_STEP)


def _lost_units(evidence: Evidence) -> float:
    """The largest share of a layer's units that died in training."""
    lost = [
        layer.tensors["dead"].looks[-1].size - (facts.dead_units or 0)
        for layer in evidence.layers_with("dead")
        if (facts := evidence.facts_of(layer))
    ]
    return max(lost, default=0)


def _long_steps(evidence: Evidence, longest: float) -> Observations:
    moved, (rate, usual) = evidence.progress(WEIGHTS_MOVED), _rates(evidence)
    is_sgd = evidence.record.optimizer.get("kind") == "SGD"  # the others limit their steps
    if moved is None or not (is_sgd or rate is None or rate > usual):
        return
    about = "schedule" if rate is None else None
    facts = {"rate": rate, "better": min(usual, (rate or 0) / 10), "about": about}
    fix = "schedule" if rate is None else "fix"
    # Steps in changing directions add up to the root of their number.
    if moved.values and moved.highest > longest * math.sqrt(_early_steps(evidence)):
        step = moved.steps[moved.values.index(moved.highest)]
        yield Observation("long-steps", moved, step=step, fix=fix, **facts)
    has_overflowed = moved.breaks_at is not None and evidence.record.is_whole
    if is_sgd and has_overflowed and (rate is None or rate >= usual):
        yield Observation("infinite-steps", moved, step=moved.breaks_at, fix=fix, **facts)


def too_low(evidence: Evidence) -> Observations:
    moved, error = evidence.progress(WEIGHTS_MOVED), evidence.progress(ERROR_RATIO)
    if not (moved and error) or evidence.thrives:
        return
    (rate, usual), values, half = _rates(evidence), error.values, len(error) // 2
    late_fall = values[-half - 1] - values[-1]
    is_steady = late_fall >= limit.STEADY * (values[0] - values[half]) > 0
    is_near = sum(moved.values) < limit.SMALL_MOVE
    is_low, is_useless = is_near and (rate is None or rate < usual), not evidence.beats_constant
    has_no_trend = len(error) < limit.FEWEST_POINTS
    is_brief = has_no_trend and len(moved) * _early_steps(evidence) < limit.FIRST_STEPS
    # SGD creeps wherever the loss is flat, as it is at the start for all but a linear model.
    may_creep = evidence.record.optimizer.get("kind") == "SGD" and not evidence.record.is_linear
    is_slow = is_steady or is_brief or (is_useless and (is_low or may_creep or has_no_trend))
    if (is_near and is_slow) or (is_steady and late_fall > limit.CLEAR_CHANGE):
        yield Observation(
            "short-steps" if is_low else "short-training",
            moved,
            evidence.loss,
            step=moved.steps[0],
            about="schedule" if rate is None else None,
            fix="schedule" if rate is None else "longer" if rate > usual else "fix",
            severity="warning" if is_low or is_useless else "note",
            rate=rate,
            better=max(usual, 10 * (rate or 0)),
            distance=sum(moved.values),
        )


def _early_steps(evidence: Evidence) -> int:
    """Of one epoch. A dataset of unknown length counts as a long one."""
    steps = evidence.record.batches.get("steps_per_epoch")
    return min(abs(steps), limit.FIRST_STEPS) if isinstance(steps, int) else limit.FIRST_STEPS


def _rates(evidence: Evidence) -> tuple[float | None, float]:
    """The rate, unless it follows a schedule, and the usual one for that optimizer."""
    rate, kind = (evidence.record.optimizer.get(name) for name in ("learning_rate", "kind"))
    return None if isinstance(rate, str) else rate, usual_rate(str(kind))
