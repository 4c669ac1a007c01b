"""The report's page: the best training and the verdicts, each finding's plot, then the data."""

import re
from typing import Any, NamedTuple

from tutor import __version__
from tutor.checks.compare import Comparison, Difference
from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.trainings import trainings
from tutor.checks.rank import Ranking
from tutor.logs import Log, Run
from tutor.views import comparison, plots
from tutor.views.inspection import Inspection
from tutor.views.pages import page_with, render
from tutor.views.ranking import is_numbers, shown_columns
from tutor.views.report_parts import evidence, sections, settings_table, trails

IS_REPORT = page_with("<title>Report on ")
MOST_FINDINGS = 30  # of each of two logs; more logs get fewer each
MOST_DIFFERENCES = 10
MOST_TRAININGS = 30


class Compared(NamedTuple):
    a: Log
    b: Log
    result: Comparison | None
    refusal: str = ""  # why there is no result


def report_page(
    logs: dict[str, Log],
    inspections: dict[str, Inspection],
    rankings: dict[str, Ranking],
    compared: Compared | None,
) -> str:
    def label_of(name: str, run: Run) -> str:
        return _label(name, run) if len(logs) > 1 or run.name == "." else run.name

    labelled = [
        (folder, {label_of(name, run): run for run in runs})
        for name, log in logs.items()
        for folder, runs in _best_first(log, rankings[name]).items()
    ]
    runs = {label: run for _, training in labelled for label, run in training.items()}
    drawn = trails(labelled)
    parts = sections(drawn)
    by_series = {id(trail.series): trail for trail in drawn}

    def beside(places: list[tuple[Run, str]], step: int | None) -> list[dict[str, Any]]:
        found = (run.series.get(tag) for run, tag in places)
        return evidence([by_series[id(series)] for series in found if series is not None], step)

    most = max(3, 2 * MOST_FINDINGS // max(2, len(logs)))
    findings = {
        name: [
            (entry, beside(_places(entry.finding, logs[name]), entry.finding.step))
            for entry in inspection.entries[:most]
        ]
        for name, inspection in inspections.items()
    }
    result = compared.result if compared else None
    first = result.first_divergence if result is not None else None
    parting = beside(_parting(compared, first), first.step) if compared and first else []
    panels = [p for items in findings.values() for _, shown in items for p in shown]
    panels += [*parting, *parts["scalar"].panels]
    looks = {entry["look"] for panel in panels for entry in panel.get("legend", ())}
    manifests = {
        name if folder == "." else f"{name}/{folder}": manifest
        for name, log in logs.items()
        for folder, manifest in log.manifests.items()
    }
    return render(
        "report.html",
        title="Report on " + ", ".join(logs),
        version=__version__,
        inspections=inspections,
        first_sentence=lambda text: re.split(r"(?<=\.) (?=[A-Z'])", text, maxsplit=1)[0],
        rankings={name: _table(each) for name, each in rankings.items() if len(each.rows) > 1},
        findings=findings,
        compared=compared,
        parting=parting,
        words=comparison,
        most_differences=MOST_DIFFERENCES,
        sections=parts,
        swatches={look: plots.swatch(*look) for look in sorted(looks)},
        manifests=settings_table(manifests),
        hparams=settings_table({label: run.hparams for label, run in runs.items() if run.hparams}),
    )


def _best_first(log: Log, ranking: Ranking) -> dict[str, list[Run]]:
    """The runs of each training. A plot that cannot show all then shows the best."""
    found = trainings(log)
    return {row.name: found[row.name] for row in ranking.rows} | found


def _table(ranking: Ranking) -> dict[str, Any]:
    columns, settings_left_out = shown_columns(ranking)
    return {
        "notes": ranking.notes,
        "is_number": {name: is_numbers(name, ranking.columns[name]) for name in columns},
        "rows": list(zip(*columns.values(), strict=True))[:MOST_TRAININGS],
        "rows_left_out": max(0, len(ranking.rows) - MOST_TRAININGS),
        "settings_left_out": settings_left_out,
    }


def _label(log: str, run: Run) -> str:
    return log if run.name == "." else f"{log}/{run.name}"


def _places(finding: Finding, log: Log) -> list[tuple[Run, str]]:
    """The runs and tags that show a finding."""
    own = [(name, finding.tag) for name in log.runs if finding.run in (None, name)]
    return [(log.runs[run], tag) for run, tag in finding.plots or own if tag and run in log.runs]


def _parting(compared: Compared, first: Difference) -> list[tuple[Run, str]]:
    """The tag in which two logs first differ, in each of them and under the name it has there."""
    assert compared.result is not None
    renamed = {
        (difference.run, difference.tag): difference.b
        for difference in compared.result.differences
        if difference.code in ("run-renamed", "tag-renamed")
    }
    run_b = renamed.get((first.run, None), first.run)
    tag_b = renamed.get((first.run, first.tag), first.tag)
    places = ((compared.a, first.run, first.tag), (compared.b, run_b, tag_b))
    return [(log.runs[run], tag) for log, run, tag in places if tag and run and run in log.runs]
