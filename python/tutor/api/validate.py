"""`validate_logs()`: whether two logs match, and if not, where and why."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from tutor.arguments import PathLike, one_number, one_path
from tutor.checks.compare import Options, compare_logs
from tutor.errors import TutorError
from tutor.logs import Log, load_log
from tutor.text import printable
from tutor.views.comparison import Validation

DEMO_A, DEMO_B = "tmp/mnist_logs/python", "tmp/mnist_logs/r"


def validate_logs(
    a: PathLike | None = None,
    b: PathLike | None = None,
    *,
    level: str = "tags",
    rtol: float = 0,
    atol: float = 0,
    tags: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    runs: Mapping[str, str] | Sequence[str] | None = None,
    graph: bool = False,
) -> Validation:
    """Compares two logs, each a folder, an event file or a zip. By default, the two demos' logs.

    level: "tags" compares runs, tags, kinds and the graph's name scopes. "steps" adds each tag's
        steps, and "values" every value, bit for bit.
    rtol, atol: at level "values", accept numbers within this relative or this absolute distance.
    tags, exclude: compare only, or leave out, the tags that match patterns such as "layer1/*".
        The graph goes by the name "graph".
    runs: B's name for runs of A, as in {"test": "validation"}.
    graph: also compare what the graphs compute: ops, edges, dtypes, shapes, attributes, constants.

    The result prints a report. It has `ok`, `identical`, `first_divergence`, `differences`,
    `causes`, `notes` and `compared`. Raises TutorError if there is nothing to compare.
    """
    options = Options(
        level=level,
        rtol=one_number(rtol, "rtol", 0),
        atol=one_number(atol, "atol", 0),
        tags=_several(tags),
        exclude=_several(exclude),
        runs=runs if isinstance(runs, Mapping) else _several(runs),
        graph=graph,
    )
    if a is None and b is None:
        a, b = _demo_logs()
    if a is None or b is None:
        raise TutorError("Name two logs to compare, or none to compare the two demos' logs.")
    one_path(a, "a")
    one_path(b, "b")
    logs = [_load(path, level) for path in (a, b)]
    if _real_files(logs[0]) == _real_files(logs[1]):
        raise TutorError(
            f"'{printable(logs[0].path)}' and '{printable(logs[1].path)}' are the same log, which "
            "would match itself. Name two different logs."
        )
    result = Validation(**vars(compare_logs(logs[0], logs[1], options)))
    if graph and result.ok and not result.compared["ops"]:
        raise TutorError(
            "Neither log holds a graph to compare. Log one in each program, with "
            "tf.summary.graph(concrete_function.graph), or compare without the graph."
        )
    return result


def _several(items: Any) -> Sequence[str]:
    if items is None:
        return ()
    return tuple(items) if isinstance(items, list | tuple | set) else (items,)


def _demo_logs() -> tuple[str, str]:
    for folder, language in ((DEMO_A, "Python"), (DEMO_B, "R")):
        if not os.path.exists(folder):
            raise TutorError(
                f"There is no demo log in {folder}. Name two logs, or write that one: "
                f"call train_mnist() in {language}, in this folder."
            )
    return DEMO_A, DEMO_B


def _load(path: PathLike, level: str) -> Log:
    exists = os.path.exists(os.path.expanduser(path))
    if exists and (log := load_log(path, values=level == "values")).runs:
        return log
    from tutor.checks.nearby import no_logs_error

    raise no_logs_error(path)


def _real_files(log: Log) -> set[str]:
    place = os.path.expanduser(log.path)
    files = [os.path.join(place, file.path) for run in log.runs.values() for file in run.files]
    return {os.path.realpath(path) for path in (files if os.path.isdir(place) else [place])}
