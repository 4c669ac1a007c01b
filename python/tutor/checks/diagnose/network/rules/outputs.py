"""`output-mismatch`: the last layer cannot give these labels."""

import math

from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.wording import Observation, Observations

RANGES = {
    **dict.fromkeys(["sigmoid", "hard_sigmoid", "softmax"], (0, 1)),
    **dict.fromkeys(["tanh", "hard_tanh", "softsign"], (-1, 1)),
    **dict.fromkeys(["relu", "softplus", "exponential"], (0, math.inf)),
    "relu6": (0, 6),
    "elu": (-1, math.inf),
}


def one_unit_softmax(evidence: Evidence) -> Observations:
    for output, labels in evidence.outputs:
        if output.activation == "softmax" and output.shape[-1] == 1:
            is_binary = labels.high - labels.low <= 1 and (labels.whole or not output.is_distance)
            fix = "fix" if is_binary else "amounts" if output.is_distance else "classes"
            yield Observation("one-unit-softmax", layer=output.layer, fix=fix)


def no_such_class(evidence: Evidence) -> Observations:
    for output, labels in evidence.outputs:
        last = output.shape[-1] - 1
        is_checked = output.loss.startswith("sparse") and "ignore_class" not in output.loss_settings
        if is_checked and labels.whole and (labels.low < 0 or labels.high > last):
            fix = "from-1" if (labels.low, labels.high) == (1, last + 1) else "fix"
            yield Observation(
                "no-such-class", layer=output.layer, labels=labels, last=last, fix=fix
            )


def other_size(evidence: Evidence) -> Observations:
    for output, labels in evidence.outputs:
        gives, wanted = math.prod(output.shape), math.prod(labels.shape[1:])
        if gives != wanted and (output.is_distance or "binary" in output.loss):
            fix = "sequence" if len(output.shape) > max(1, len(labels.shape) - 1) else "fix"
            if labels.shares and gives >= len(labels.shares) and fix == "fix":
                fix = "classes"
            yield Observation("other-size", layer=output.layer, gives=gives, wanted=wanted, fix=fix)


def out_of_reach(evidence: Evidence) -> Observations:
    """A cross entropy has demands of its own on the labels, which `losses` checks."""
    for output, labels in evidence.outputs:
        low, high = RANGES.get(output.activation or "", (-math.inf, math.inf))
        room = limit.OUT_OF_REACH * (labels.high - labels.low)
        facts = {"layer": output.layer, "labels": labels, "activation": output.activation}
        fix = "classes" if labels.shares else "fix"
        if output.is_distance and labels.high > high + room:
            yield Observation("out-of-reach", about="above", limit=high, fix=fix, **facts)
        if output.is_distance and labels.low < low - room:
            yield Observation("out-of-reach", about="below", limit=low, fix=fix, **facts)
        has_several = (labels.largest_row_sum or 0) > 1 + limit.OUT_OF_REACH
        is_checked = output.is_distance or "binary" in output.loss
        if output.activation == "softmax" and has_several and is_checked:
            yield Observation("softmax-for-several", **facts)


def dropout_last(evidence: Evidence) -> Observations:
    for output in evidence.record.outputs:
        if output.dropout:
            yield Observation("dropout-last", layer=output.dropout)
