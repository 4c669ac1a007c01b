"""The table of changes. Each function offers those of its changes that fit the task."""

from tutor.trials.changes import data, ending, training
from tutor.trials.changes.change import Change
from tutor.trials.task import Task

# A cause stands before the changes that would only make up for it.
TABLE = (
    data.missing_values,
    ending.usual_ending,
    training.usual_rate,
    data.scaled_inputs,
    data.scaled_labels,
    data.shuffled,
    training.hidden_relus,
    training.less_dropout,
    training.more_steps,
    training.other_rates,
)


def changes_for(task: Task) -> list[Change]:
    return [change for offer in TABLE for change in offer(task)]
