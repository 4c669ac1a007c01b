"""Rank the trainings of one log by one measure. A wrong ranking is worse than none."""

import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence

from tutor.checks.diagnose.findings import ILLNESSES, Finding
from tutor.checks.diagnose.network.evidence import Evidence, read_evidence
from tutor.checks.diagnose.trainings import folders_above, trainings
from tutor.checks.rank import measures, notes
from tutor.checks.rank.measures import Measure, MeasureCurve, MeasureCurves
from tutor.checks.rank.result import Ranking, Row, Training
from tutor.checks.rank.seeds import seed_groups
from tutor.checks.rank.settings import data_codes, is_seed, read_settings, varying_columns
from tutor.errors import TutorError
from tutor.logs import Log, Run
from tutor.text import printable

OF_A_TRAINING = ("best", "best_step", "last", "last_step")
OF_A_GROUP = ("mean", "spread", "seeds")
FIXED_COLUMNS = ("run", "finding", "measure", *OF_A_TRAINING, *OF_A_GROUP)


def rank(
    log: Log,
    findings: Sequence[Finding],
    *,
    by: str | None = None,
    best: str | None = None,
    group_seeds: bool = False,
) -> Ranking:
    """`findings` are those of the log, the worst first."""
    evidence = read_evidence(log)
    curves = measures.read_curves(evidence)
    measure = measures.usual_measure(curves, evidence)
    if by is not None:
        measure = measures.named_measure(by, curves)
    best = _best_end(measure, best)
    found = _read_trainings(log, evidence, findings, curves)
    for folder, curve in curves[measure].items() if measure else ():
        if folder in found:
            found[folder] = _with_values(found[folder], curve, best)

    groups = seed_groups({folder: training.settings for folder, training in found.items()})
    rows = _rows(groups if group_seeds else [[folder] for folder in sorted(found)], found)
    if measure is None:
        said = [notes.no_measure(curves)]
    elif obstacle := measures.obstacle(measure, curves, evidence):
        said = [notes.not_ranked(measure, obstacle)]
    else:
        sign = 1 if best == "low" else -1
        rows.sort(key=lambda row: (row.mean is None, sign * (row.mean or 0)))
        measured = [each for each in evidence if each.folder in curves[measure]]
        said = list(notes.about_measure(measure, best, measured))
        said += notes.about_rows(rows, measure, can_group=len(groups) < len(rows))
        if group_seeds:
            said.append(notes.GROUPS if len(groups) < len(found) else notes.NO_GROUPS)
    return Ranking(rows, _columns(rows, group_seeds), said, measure, curves)


def _best_end(measure: Measure | None, asked: str | None) -> str:
    if measure is None:
        return "low"
    if best := asked or measure.best:
        return best
    raise TutorError(
        f"Cannot tell from its name whether a low or a high '{printable(measure.name)}' is good. "
        'Add --best low or --best high (best="low" or best="high" in Python and R).'
    )


def _read_trainings(
    log: Log, evidence: Sequence[Evidence], findings: Sequence[Finding], curves: MeasureCurves
) -> dict[str, Training]:
    records = {each.folder: each.record for each in evidence if each.has_record}
    codes = data_codes(records)
    found: dict[str, Training] = {}
    by_run: dict[str, Training] = {}
    for folder, runs in _real_trainings(log, evidence, curves).items():
        settings = read_settings(log, folder, runs, records.get(folder), codes.get(folder))
        found[folder] = Training(folder, settings, [])
        by_run |= {run.name: found[folder] for run in runs}
    for finding in findings:
        if finding.run in by_run and (finding.severity != "note" or finding.code in ILLNESSES):
            by_run[finding.run].findings.append(finding)
    return found


def _real_trainings(
    log: Log, evidence: Sequence[Evidence], curves: MeasureCurves
) -> dict[str, list[Run]]:
    """Not a training's folder of pictures, nor the folder that holds a whole search."""
    measured = {folder for measure in curves if measure.best for folder in curves[measure]}
    measured |= {each.folder for each in evidence if each.has_record}
    with_scalars = {folder for by_folder in curves.values() for folder in by_folder}
    holders = {above for folder in with_scalars for above in folders_above(folder)}

    def is_real(folder: str, runs: list[Run]) -> bool:
        if folder in measured:
            return True
        if measured.intersection(folders_above(folder)):
            return False
        has_begun = any(run.hparams or run.name != folder for run in runs)
        return folder in with_scalars or (has_begun and folder not in holders)

    return {folder: runs for folder, runs in trainings(log).items() if is_real(folder, runs)}


def _with_values(training: Training, curve: MeasureCurve, best: str) -> Training:
    if not (point := curve.best_point(best)):
        return training
    last_step, last = curve.points[-1]
    return training._replace(best_step=point[0], best=point[1], last_step=last_step, last=last)


def _rows(groups: list[list[str]], found: Mapping[str, Training]) -> list[Row]:
    """A group takes the name of its folder, if it has that folder to itself."""
    inside = Counter(above for folder in found for above in [*folders_above(folder), folder])
    rows = []
    for group in groups:
        shared = posixpath.commonpath(group) if len(group) > 1 else ""
        name = shared if inside[shared] == len(group) else ", ".join(group)
        rows.append(Row(name, [found[folder] for folder in group]))
    return rows


def _columns(rows: list[Row], group_seeds: bool) -> dict[str, list]:
    settings = varying_columns([row.trainings[0].settings for row in rows], FIXED_COLUMNS)
    if group_seeds:
        settings = {name: column for name, column in settings.items() if not is_seed(name)}
        results = {name: [getattr(row, name) for row in rows] for name in OF_A_GROUP}
    else:
        results = {n: [getattr(row.trainings[0], n) for row in rows] for n in OF_A_TRAINING}
    results["finding"] = [row.finding for row in rows]
    return {"run": [row.name for row in rows], **settings, **results}
