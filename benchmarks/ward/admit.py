"""Train a network until its label is true. The test looks at the network, never at its log."""

import json
import shutil
import warnings
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

import numpy as np

from ward.network import Arrays, Data, Network, make_data
from ward.plans import Plan, draw
from ward.styles import train_by_hand, train_by_keras


def admit(folder: Path, seed: int, fault: str, style: str) -> None:
    """A fault does not always take, and sound settings do not always learn: then it draws again."""
    warnings.simplefilter("ignore")
    for attempt in count():
        plan = draw(seed + 2 * attempt, fault, style)
        # A trial in NumPy, with no log, saves most of the failed trainings.
        if _train(plan, None) and _train(plan, folder):
            (folder / "plan.json").write_text(json.dumps(asdict(plan) | {"redrawn": attempt}))
            return


def _train(plan: Plan, folder: Path | None) -> bool:
    data = make_data(plan)
    net = Network(plan, data[0])
    if plan.how in ("fine-tuning", "frozen base"):
        net.weights = _pretrained(plan, data[0])
    losses = [net.measure(*data[1])[0]]

    def end_epoch() -> None:
        losses.append(net.measure(*data[1])[0])

    if folder:
        shutil.rmtree(folder, ignore_errors=True)
        (train_by_keras if plan.by_keras else train_by_hand)(net, data, folder, end_epoch)
    else:
        for epoch in range(plan.epochs):
            list(net.epoch(data[0], plan.rate_at(epoch)))
            end_epoch()
    return bool(_label_is_true(net, data[1], np.array(losses)))


def _pretrained(plan: Plan, data: Data) -> Arrays:
    net = Network(replace(plan, how="plain"), data)
    for _ in range(3):
        list(net.epoch(data, plan.rate))
    return net.weights


def _label_is_true(net: Network, held_out: Data, losses: np.ndarray) -> bool | np.bool_:
    plan, (x, y) = net.plan, held_out
    shares = y.mean(0) if y.shape[1] > 1 else np.array([y.mean(), 1 - y.mean()])
    guessing = y.var() if plan.task == "regression" else -np.nansum(shares * np.log(shares))
    skill = 1 - losses / guessing  # 0 for the best constant answer, and 1 for no error
    hidden = net.forward(x)[1:-1]
    _, accuracy, gradients = net.measure(x, y)
    match plan.fault:
        case "healthy":
            return (np.nanmax(skill) if plan.how == "range test" else skill[-1]) > 0.15
        case "dead-units":
            return max((h.max(0) == 0).mean() for h in hidden) >= 0.9
        case "saturated":
            centred = [h if plan.activation == "tanh" else 2 * h - 1 for h in hidden]
            return max((abs(h) > 0.95).mean() for h in centred) >= 0.8
        case "vanishing-gradients":
            return abs(gradients[0]).mean() < 1e-3 * abs(gradients[-1]).mean() and skill[-1] < 0.1
        case "exploding":
            return not losses[-1] < 20 * losses[0]
        case "collapsed":
            return np.nanmax(skill) > 0.3 and skill[-1] < 0.05
        case "at-chance":
            return skill.max() < 0.05
        case "overfitting":
            return skill.max() > 0.05 and losses[-1] > 1.25 * losses.min()
        case "loss-mismatch":
            return losses[-1] < 0 if plan.how == "labels 1 and 2" else accuracy > 0.7
    return True
