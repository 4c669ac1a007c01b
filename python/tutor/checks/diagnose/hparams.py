"""What the HParams table will lack: columns, cells or whole rows.

TensorBoard takes the columns from one "experiment", which declares them. hparams_config() writes
one for a log, and PyTorch's add_hparams() one for each run. With none, it uses what the runs log.
"""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Any

from google.protobuf.message import DecodeError

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.writers import advice
from tutor.locales import phrase, sentences
from tutor.logs import Log, Run
from tutor.text import some_quoted

EXPERIMENT, SESSION = "_hparams_/experiment", "_hparams_/session_start_info"
Sessions = dict[str, dict[str, Any]]  # by run: its values by name


def hparams_findings(log: Log) -> Iterator[Finding]:
    # TensorBoard reads only the first of a run's records.
    firsts = {name: run.series.get(SESSION) for name, run in log.runs.items()}
    sessions = {n: s.value(0) or {} for n, s in firsts.items() if s and s.kind == "hparams"}
    if sessions:
        experiments = [found for run in log.runs.values() if (found := _experiment(run))]
        for run, message, fix in (
            *_columns(log, sessions, experiments),
            *_metrics(log, sessions, experiments),
            *_rows(log, sessions),
        ):
            yield Finding("hparams-differ", "note", run, None, message, fix)
    yield from _placeholder(log)


def _placeholder(log: Log) -> Iterator[Finding]:
    for run in log.runs.values():
        series = run.series.get("hp_metric")
        if series and series.kind == "scalar" and set(series.scalars()) == {-1}:
            message = (
                "-1 is Lightning's placeholder, and no result. The HParams table shows only it."
            )
            fix = phrase("Log the value that you compare runs by, as self.log('hp_metric', value).")
            yield Finding("hparams-differ", "note", run.name, series.tag, message, fix)
            return


def _experiment(run: Run) -> Any:
    from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

    try:
        data = HParamsPluginData.FromString(run.series[EXPERIMENT].content)
    except (KeyError, DecodeError):
        return None
    return data.experiment if data.HasField("experiment") else None


Note = tuple[str | None, str, str]  # a run, a message and a fix


def _columns(log: Log, sessions: Sessions, experiments: list[Any]) -> Iterator[Note]:
    logged = {name for values in sessions.values() for name in values}
    declared = [{info.name for info in each.hparam_infos} for each in experiments] or [logged]
    always, ever = set.intersection(*declared), set.union(*declared)
    fix = _how_to_declare(log.runs[next(iter(sessions))])
    if never := logged - ever:
        message = f"The HParams table has no column for {_some(never)}, which is logged but"
        yield None, f"{message} not declared.", fix
    if sometimes := logged & ever - always:
        yield None, _left_to_chance(sometimes), fix
    if unused := always - logged:
        message = f"No run logs the declared hyperparameter {_some(unused)}"
        yield None, f"{message}, so its column in the HParams table is empty.", fix
    for run, values in sessions.items():
        if missing := logged & always - set(values):
            message = f"Other runs log {_some(missing)}, but this one does not, so the HParams"
            fix = phrase("Log the same names in every run.")
            yield run, f"{message} table has empty cells.", fix
            break


def _metrics(log: Log, sessions: Sessions, experiments: list[Any]) -> Iterator[Note]:
    logged = set(_logged_metrics(log, sessions))
    declared = [{(m.name.group, m.name.tag) for m in each.metric_infos} for each in experiments]
    ever = set.union(*declared) if declared else logged
    first = log.runs[next(iter(sessions))]
    if sometimes := logged & ever - set.intersection(*declared or [logged]):
        yield None, _left_to_chance(tag for _, tag in sometimes), _how_to_declare(first)
    if not (unused := ever - logged) and ever:
        return
    if unused:
        message = (
            f"No run logs the declared metric {_some(map(_metric_name, unused))}, so its column "
            "in the HParams table is empty."
        )
    else:
        message = "The HParams table has no column for any metric."
    if "." in sessions and len(log.runs) > 1 and not logged:
        message += " TensorBoard finds no metrics in the runs below the folder that it was given."
        fix = phrase("Give each trial a folder, such as logs/1, and start TensorBoard on logs.")
    else:
        if logged:
            message += f" The runs log {_some(map(_metric_name, logged))}."
        step = phrase(
            "Log the metric as a scalar in the folder that holds the trial's hyperparameters."
        )
        how = advice(
            first,
            pytorch=phrase("add_hparams() does that for each name in its metric_dict."),
            other=phrase(
                "Or declare it under the name that it has; for Keras's callback, that is "
                "hp.Metric('epoch_accuracy', group='validation')."
            ),
        )
        fix = sentences(step, how)
    yield None, message, fix


def _logged_metrics(log: Log, sessions: Sessions) -> Iterator[tuple[str, str]]:
    """A metric is a group, which is a folder below the session's, and a tag."""
    for name, run in log.runs.items():
        session = name
        while session:  # TensorBoard never gets from "train" to the session "."
            if session in sessions:
                group = name.removeprefix(session).lstrip("/")
                yield from ((group, tag) for tag, s in run.series.items() if s.kind == "scalar")
            session = posixpath.dirname(session)


def _rows(log: Log, sessions: Sessions) -> Iterator[Note]:
    for name, values in sessions.items():
        if any(later != values for later in log.runs[name].series[SESSION].values()):
            message = "It logs several sets of hyperparameters. The HParams table shows the first."
            yield name, message, phrase("Give each trial a folder of its own.")
            break


def _left_to_chance(names: Iterable[str]) -> str:
    return (
        f"{_some(names)} may get no column in the HParams table. Only some runs declare that, and "
        "TensorBoard takes the columns from one run, which can be another at each start."
    )


def _how_to_declare(run: Run) -> str:
    return sentences(
        advice(
            run,
            pytorch=phrase("Pass the same names to add_hparams() in every run."),
            tensorflow=phrase(
                "Call hp.hparams_config() once, with the very names that the runs log."
            ),
            other=phrase("Declare and log the same names in every run."),
        ),
        phrase("Keep different experiments in different folders."),
    )


def _metric_name(metric: tuple[str, str]) -> str:
    return ".".join(filter(None, metric))  # as the table's heading has it


def _some(names: Iterable[str]) -> str:
    return some_quoted(sorted(set(names)), 5)
