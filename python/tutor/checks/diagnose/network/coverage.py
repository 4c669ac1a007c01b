"""Whether a log holds what each rule needs. A verdict claims no more than that."""

from tutor.checks.diagnose.network.overfitting import pairs
from tutor.checks.diagnose.network.reading import Training
from tutor.checks.diagnose.network.units import active_layers

_LOSS = "Log 4 or more finite values of the loss, as 'loss'. If epochs are too few, log each batch."
_NOTHING = "The log holds no scalars and no histograms."
_ACCURACY = "For a classifier, log the loss and the accuracy at 4 or more steps."
_HELD_OUT = "Log the loss on both training and validation data, as 'loss' and 'val_loss'."
_ACTIVATIONS = "Log a histogram of each hidden layer's output, as 'layer1/activations'."
_GRADIENTS = "Log a histogram or the norm of each layer's gradients, as 'layer1/gradients'."
_WEIGHTS = "Log a histogram of each layer's weights at 2 or more steps, as 'layer1/weights'."
_CONTEST = "A GAN's or an agent's loss need not fall. Judge the samples or the reward yourself."
_RANGE_TEST = "This is a test of rising learning rates, which is meant to end badly."
_LATE = "The curves start late, as after a resume. Inspect the log of the whole training."
_NOISY = "The loss is too noisy to show a trend. Log more steps, or its mean over each epoch."
_ON_CURVES = ("loss-mismatch", "collapsed", "at-chance", "not-learning", "overfitting")


def excuse(code: str, training: Training) -> str | None:
    """Why a rule must not be used on this training."""
    if training.is_range_test:
        return _RANGE_TEST
    return _CONTEST if training.is_contest and code in _ON_CURVES else None


def lacks(code: str, training: Training) -> str | None:
    """What to log, if the rule's silence does not show that the illness is absent."""
    if not training.runs:
        return _NOTHING
    loss = training.loss if training.loss and len(training.loss) > 3 else None
    match code:
        case "dead-units":
            return None if active_layers(training) else _ACTIVATIONS
        case "saturated":
            tensors = [layer.get("activations") for layer in active_layers(training)]
            return None if any(t and t.looks[-1].histogram for t in tensors) else _ACTIVATIONS
        case "vanishing-gradients":
            named = [layer for layer in training.layers_with("gradients") if layer.name]
            return None if len(named) > 1 else _GRADIENTS
        case "frozen-weights":
            return None if training.layers_with("weights", looks=2) else _WEIGHTS
        case "collapsed" if loss and loss.held_out and not training.scores:
            return _HELD_OUT
        case "overfitting":
            return None if pairs(training) else _HELD_OUT
        case "at-chance" | "loss-mismatch" if not (loss and training.accuracy):
            return _ACCURACY
        case "at-chance" | "not-learning" if loss and loss.starts_late:
            return _LATE
        case "not-learning" if loss and not (
            loss.improved or training.thrives or training.findings
        ):
            return _NOISY
    return None if loss else _LOSS
