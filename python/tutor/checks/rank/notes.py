"""The sentences above the table. They claim no more than the log shows."""

from collections.abc import Iterator, Sequence

from tutor.checks.diagnose.network.evidence import Evidence
from tutor.checks.rank.measures import Measure, MeasureCurves, listed
from tutor.checks.rank.result import Row
from tutor.checks.rank.seeds import is_clear_gap
from tutor.text import printable, some_quoted

_NAME_ANOTHER = "--by NAME (by= in Python and R)"
_GROUP_SEEDS = (
    "Some trainings have the same recorded settings, but another seed or other first weights. "
    "If nothing else differs, --group-seeds shows their mean and spread "
    "(group_seeds=True in Python, group_seeds = TRUE in R)."
)
GROUPS = (
    "The trainings of a group have the same recorded settings. A difference that you did not log, "
    "such as more epochs or a callback, counts as luck."
)
NO_GROUPS = (
    "Nothing was grouped: the log does not show trainings that differ only in their seed. "
    "Log `seed` as a hyperparameter, or use summaries_callback."
)
_ABOUT_THE_DATA = {
    "test": "This is test data. If you choose by it, it is no longer a fair test of your choice. "
    "Choose by validation data.",
    "training": "This is training data. It shows how well a model fits the rows that it has seen, "
    "and not how it does on new ones. Choose by validation data.",
    "unnamed": "The log does not say which data this is. If it is training data, it does not show "
    "how a model does on new rows.",
}


def no_measure(curves: MeasureCurves) -> str:
    if not curves:
        return "Cannot tell which is best: the log has no scalars. Log a loss or a score."
    return (
        "Cannot tell which is best: the names do not show which scalar should decide. "
        f"Name one with {_NAME_ANOTHER}. The log has {listed(curves)}."
    )


def not_ranked(measure: Measure, obstacle: str) -> str:
    return (
        f"Cannot tell which is best by {_words(measure)}: {obstacle}. The rows are not ranked. "
        f"Log a score that is the same for all, or name one with {_NAME_ANOTHER}."
    )


def about_measure(measure: Measure, best: str, trainings: Sequence[Evidence]) -> Iterator[str]:
    yield f"Ranked by {_words(measure)}, at each training's best step. {best.title()} is best."
    if measure.split in _ABOUT_THE_DATA:
        yield _ABOUT_THE_DATA[measure.split]
    is_recorded = all(training.record.outputs for training in trainings)
    if measure.kind == "loss" and len(trainings) > 1 and not is_recorded:
        yield "The order is right only if all use the same loss. The log does not record that."
    held_out = [each.record.held_out for each in trainings if each.record.held_out]
    labels = {tuple(array.unordered for array in data.labels if array) for data in held_out}
    if measure.split == "validation" and len(labels) > 1:
        yield "The validation labels are not the same for all. A gap may come from that."


def about_rows(rows: Sequence[Row], measure: Measure, can_group: bool) -> Iterator[str]:
    valued = [row for row in rows if row.values]
    if len(valued) > 1:
        yield _verdict(valued[0], valued[1], can_group)
    if can_group:
        yield _GROUP_SEEDS
    if lacking := [each.folder for row in rows for each in row.trainings if each.best is None]:
        yield f"No {_words(measure)}, or only NaN, was logged by {some_quoted(lacking, 5)}."


def _verdict(first: Row, second: Row, can_group: bool) -> str:
    one, other = (f"'{printable(row.name)}'" for row in (first, second))
    if any(row.seeds < len(row.trainings) for row in (first, second)):
        why = "a mean leaves out the seeds that have no value, and those may be the worst"
        return f"Cannot tell {one} from {other}: {why}."
    if first.mean == second.mean:
        return f"Cannot tell {one} from {other}: their values are equal."
    ahead = f"{one} is ahead of {other}."
    if can_group:
        return f"{ahead} The gap may be luck."
    if first.seeds == second.seeds == 1:
        return f"{ahead} With one seed each, the log cannot show how much of the gap is luck."
    if 1 in (first.seeds, second.seeds):
        return f"{ahead} One of them has one seed, so the log cannot show if the gap is luck."
    if is_clear_gap(first.values, second.values):
        return f"{ahead} The gap is larger than the luck of the seeds explains."
    return f"Cannot tell {one} from {other}: the gap may be luck. More seeds may show it."


def _words(measure: Measure) -> str:
    name = printable(measure.name)
    return name if measure.split == "unnamed" else f"{measure.split} {name}"
