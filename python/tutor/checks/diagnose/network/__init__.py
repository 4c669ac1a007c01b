"""Name what is wrong with the network that wrote a log: one reading, and a rule per illness."""

from typing import NamedTuple

from tutor.checks.diagnose.findings import ILLNESSES, Finding
from tutor.checks.diagnose.network.chance import at_chance
from tutor.checks.diagnose.network.collapsed import collapsed
from tutor.checks.diagnose.network.coverage import excuse, lacks
from tutor.checks.diagnose.network.dead import dead_units
from tutor.checks.diagnose.network.exploding import exploding
from tutor.checks.diagnose.network.frozen import frozen_weights
from tutor.checks.diagnose.network.mismatch import loss_mismatch
from tutor.checks.diagnose.network.overfitting import overfitting
from tutor.checks.diagnose.network.reading import Training, read_trainings
from tutor.checks.diagnose.network.saturated import saturated
from tutor.checks.diagnose.network.stalled import not_learning
from tutor.checks.diagnose.network.vanishing import vanishing_gradients
from tutor.checks.diagnose.network.wording import number
from tutor.logs import Log

# Each rule may use what those before it found. The curves tell how strict to be with the layers.
RULES = {
    "loss-mismatch": loss_mismatch,
    "exploding": exploding,
    "collapsed": collapsed,
    "at-chance": at_chance,
    "not-learning": not_learning,
    "overfitting": overfitting,
    "dead-units": dead_units,
    "saturated": saturated,
    "vanishing-gradients": vanishing_gradients,
    "frozen-weights": frozen_weights,
}


class Examination(NamedTuple):
    findings: list[Finding]
    judged: dict[str, list[str]]  # the runs, by code
    not_judged: dict[tuple[str, str], list[str]]  # the runs, by code and by what to do about it
    range_tests: set[str]  # runs that raise the learning rate until training breaks


def examine(log: Log) -> Examination:
    trainings = read_trainings(log)
    for training in trainings:
        for code, rule in RULES.items():
            if not excuse(code, training) and (finding := rule(training)):
                training.findings[code] = finding
    _excuse_low_rates(trainings)
    range_tests = {run.name for t in trainings if t.is_range_test for run in t.runs}
    result = Examination([], {}, {}, range_tests)
    for code in ILLNESSES:
        for training in trainings or [Training([])]:
            runs = [run.name for run in training.runs]
            if finding := training.findings.get(code):
                result.findings.append(finding)
            if not finding and (reason := excuse(code, training) or lacks(code, training)):
                result.not_judged.setdefault((code, reason), []).extend(runs)
            else:
                result.judged.setdefault(code, []).extend(runs)
    return result


def _excuse_low_rates(trainings: list[Training]) -> None:
    """A sweep is meant to try rates that are too low. What it finds out is no fault."""
    rates = [(rate, training) for training in trainings if (rate := training.rate)]
    if len({rate for rate, _ in rates}) < 3:
        return
    works = min((rate for rate, t in rates if t.thrives or _falls(t)), default=0)
    for rate, training in rates:
        for code in (
            training.findings.keys() & {"at-chance", "not-learning"} if rate < works else ()
        ):
            old = training.findings[code]
            message = f"{old.message} In this sweep, the rate {number(rate)} is simply too low."
            fix = f"Use {number(works)} or more."
            training.findings[code] = old._replace(severity="note", message=message, fix=fix)


def _falls(training: Training) -> bool:
    return bool(training.loss and training.loss.improved and not training.findings)
