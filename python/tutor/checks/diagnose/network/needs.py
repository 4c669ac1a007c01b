"""What a rule needs in a log, and what to log if it is not there. A verdict claims no more."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tutor.checks.diagnose.network import thresholds as limit
from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.diagnose.network.rules.units import hidden_layers
from tutor.locales import later
from tutor.logs.set_up import WEIGHTS_MOVED


class Need(NamedTuple):
    is_met: Callable[[Evidence], object]
    advice: str


def lacks(needs: Iterable[Need], evidence: Evidence) -> str | None:
    return next((need.advice for need in (*_ALWAYS, *needs) if not need.is_met(evidence)), None)


def _shows_a_trend(evidence: Evidence) -> bool:
    curves = [curve for curve in (evidence.loss, evidence.score) if curve]
    return any(
        curve.improved or curve.gain_error < limit.NOISE_ROOM * abs(curve.start) / limit.SURE
        for curve in curves
    )


_ALWAYS = (
    Need(lambda e: e.runs, later("The log holds no scalars and no histograms.")),
    Need(
        lambda e: not e.is_range_test,
        later("This is a test of rising learning rates, which is meant to end badly."),
    ),
)
_RECORDED = later(
    "This needs the record of the set-up, which summaries_callback() writes for Keras."
)
SET_UP = Need(lambda e: e.has_record, _RECORDED)
KNOWN_LOSS = Need(
    lambda e: e.outputs and all(output.loss != "own" for output, _ in e.outputs),
    later("This needs labels, and one of Keras's own losses in compile()."),
)
WHOLE_TABLE = Need(
    lambda e: e.record.likeness,
    later("This needs a table of inputs with nothing missing, and one label for each row."),
)
BASELINE = Need(
    lambda e: e.error_ratio is not None,
    later(
        "This needs a finished epoch, and one of Keras's losses with no class or sample weights."
    ),
)
HELD_OUT_BASELINE = Need(
    lambda e: not e.held_out_loss or (e.baseline(held_out=True) and e.record.logged_loss == "mean"),
    later("This needs the validation data as arrays, and one loss with no sum, weight or penalty."),
)
ALL_LABELS_COUNT = Need(
    lambda e: "sample_weight" not in e.record.batches,
    later("Sample weights may hide a filler such as -999. Check the size of the labels yourself."),
)
MOVEMENT = Need(
    lambda e: e.progress(WEIGHTS_MOVED) is not None,
    later("This needs a finished epoch, and weights that can be trained."),
)
NO_GAN_OR_AGENT = Need(
    lambda e: not e.is_gan_or_agent,
    later(
        "This is a GAN or an agent, whose loss need not fall. "
        "Judge its samples or rewards yourself."
    ),
)
_LOSS = later(
    "Log 4 or more finite values of the loss, as 'loss'. If epochs are too few, log each batch."
)
LOSS = Need(lambda e: e.loss, _LOSS)
ANY_CURVE = Need(lambda e: e.loss or e.score, _LOSS)
FINITE = Need(
    lambda e: e.first_loss is None or e.first_loss.breaks_at is None,
    later("The loss stops being finite. Mend that first."),
)
SOME_LOSS = Need(lambda e: e.loss or e.layers_with("gradients", 2) or not FINITE.is_met(e), _LOSS)
FROM_THE_START = Need(
    lambda e: not any(curve and curve.starts_late for curve in (e.loss, e.score)),
    later(
        "The curves start late or start over. Log the whole training, with steps that keep rising."
    ),
)
TREND = Need(
    _shows_a_trend,
    later("The loss shows no clear trend. Log more steps, or its mean over each epoch."),
)
HELD_OUT = Need(
    lambda e: e.twin(e.loss) or e.twin(e.score),
    later(
        "Log the loss on both training and validation data, as 'loss' and 'val_loss', "
        "4 times or more."
    ),
)
ACTIVATIONS = Need(
    lambda e: hidden_layers(e) or (e.has_record and e.layers_with("activations")),
    later("Log a histogram of each hidden layer's output, as 'layer1/activations'."),
)
LAYERS = Need(
    lambda e: len(e.layers_with("gradients")) > 1 or len(e.layers_with("weights", looks=2)) > 2,
    later(
        "Log a histogram or the norm of the gradients of two layers or more, as 'layer1/gradients'."
    ),
)
WEIGHTS = Need(
    lambda e: e.layers_with("weights", looks=2),
    later("Log a histogram of each layer's weights at 2 or more steps, as 'layer1/weights'."),
)
