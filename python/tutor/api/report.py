"""`write_report()`: one HTML page about one or more logs, which needs no network."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from tutor.api.inspect import inspect_loaded
from tutor.arguments import PathLike, one_path
from tutor.checks.compare import Options, compare_logs
from tutor.checks.compare.demos import two_demos
from tutor.checks.nearby import load_or_point_nearby
from tutor.checks.rank import rank
from tutor.errors import TutorError
from tutor.logs import Log
from tutor.views.files import check_output
from tutor.views.pages import save_page
from tutor.views.report import IS_REPORT, Compared, report_page


def write_report(
    logs: PathLike | Sequence[PathLike], output: PathLike, *, force: bool = False
) -> Path:
    """Write one self-contained HTML page: the verdict, findings, curves, images and settings.

    Args:
        logs: one log or several, each a folder, an event file or a zip. Two logs are compared,
            and so are the two demos in one folder. A folder's trainings are ranked.
        output: the page to write, such as "report.html". It is returned as a path.
        force: replace `output` even if it is not an earlier report.
    """
    given = logs if isinstance(logs, Iterable) and not isinstance(logs, str) else [logs]
    paths = {one_path(path, "logs").resolve(): path for path in given}
    if not paths:
        raise TutorError("Name at least one log for the report.")
    target = check_output(output, IS_REPORT, force=force, inputs=paths)
    named = dict(zip(_names(list(paths)), map(load_or_point_nearby, paths.values()), strict=True))
    inspections = {name: inspect_loaded(log) for name, log in named.items()}
    rankings = {name: rank(log, inspections[name].findings) for name, log in named.items()}
    save_page(target, report_page(named, inspections, rankings, _compare(named)))
    return target


def _names(paths: list[Path]) -> list[str]:
    """The shortest endings of the paths that tell them apart. The rest may be private."""
    for length in range(1, max(len(path.parts) for path in paths)):
        names = ["/".join(path.parts[-length:]) for path in paths]
        if len(set(names)) == len(paths):
            return names
    return [path.as_posix() for path in paths]


def _compare(named: dict[str, Log]) -> Compared | None:
    """As `tutor validate --level values` does, and with `--graph` if both logs have one."""
    logs = [replace(log, path=name) for name, log in named.items()]
    if len(logs) == 1:
        logs = two_demos(logs[0])
    if len(logs) != 2:
        return None
    a, b = logs
    have_graphs = all(any(run.graphs for run in log.runs.values()) for log in logs)
    options = Options(level="values", graph=have_graphs)
    try:
        return Compared(a, b, compare_logs(a, b, options, names=(a.path, b.path)))
    except TutorError as error:
        return Compared(a, b, None, str(error))
