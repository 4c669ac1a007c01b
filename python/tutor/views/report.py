"""`write_report`: one HTML page about one or more logs, which needs no network."""

import os
import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from tutor import __version__
from tutor.checks.compare import Options, compare_logs
from tutor.checks.nearby import load_or_point_nearby
from tutor.errors import TutorError
from tutor.logs import Log
from tutor.logs.sources import is_wanted
from tutor.text import printable
from tutor.views import plots
from tutor.views.comparison import Validation
from tutor.views.inspection import inspect_loaded, verdict
from tutor.views.pages import render, save_page
from tutor.views.report_parts import sections, settings_table

PathLike = str | os.PathLike[str]


def write_report(logs: PathLike | Sequence[PathLike], output: PathLike) -> Path:
    """Write one self-contained HTML page: findings, curves, distributions, images and manifests.

    Args:
        logs: one log or several, each a folder, an event file or a zip.
        output: the page to write, such as "report.html". It is returned as a path.
    """
    given = [logs] if isinstance(logs, str | os.PathLike) else logs
    paths = {Path(path).expanduser().resolve(): path for path in given}
    if not paths:
        raise TutorError("Name at least one log for the report.")
    target = Path(output).expanduser()
    if target.is_dir() or is_wanted(target.resolve().name) or target.resolve() in paths:
        raise TutorError(
            f"'{printable(os.fspath(output))}' is a folder or part of a log. "
            "Name a page to write, such as report.html."
        )
    named = dict(zip(_names(list(paths)), map(load_or_point_nearby, paths.values()), strict=True))
    save_page(target, _page(named))
    return target


def _names(paths: list[Path]) -> list[str]:
    """The shortest endings of the paths that tell them apart. The rest may be private."""
    for length in range(1, max(len(path.parts) for path in paths)):
        names = ["/".join(path.parts[-length:]) for path in paths]
        if len(set(names)) == len(paths):
            return names
    return [path.as_posix() for path in paths]


def _page(logs: dict[str, Log]) -> str:
    runs = {
        name if run.name == "." else f"{name}/{run.name}" if len(logs) > 1 else run.name: run
        for name, log in logs.items()
        for run in log.runs.values()
    }
    inspections = {name: inspect_loaded(log) for name, log in logs.items()}
    parts = sections(runs)
    styles = {entry["style"] for panel in parts["scalar"].panels for entry in panel["legend"]}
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
        verdict=verdict,
        comparison=_comparison(logs),
        sections=parts,
        swatches={style: plots.swatch(style) for style in sorted(styles)},
        manifests=settings_table(manifests),
        hparams=settings_table({label: run.hparams for label, run in runs.items() if run.hparams}),
    )


def _comparison(logs: dict[str, Log]) -> list[str]:
    """What `tutor validate --level values` says, for a report on two logs."""
    if len(logs) != 2:
        return []
    a, b = (Log(name, log.runs, log.manifests) for name, log in logs.items())
    try:
        result = compare_logs(a, b, Options(level="values"))
    except TutorError:  # there is nothing to compare, as the findings tell
        return []
    lines = repr(Validation(**vars(result))).splitlines()
    return list(takewhile(lambda line: not re.match(r"[\d,]+ other difference", line), lines))
