"""Notes: nothing is wrong, but the dashboard may not look as expected."""

import os
import re
from collections.abc import Iterator

from tutor.checks.diagnose.findings import Finding
from tutor.logs import Log

# The most points of a tag that both loaders show. The second number is the other loader's limit.
SAMPLE_SIZES = {
    "scalars": (1000, ""),
    "histograms": (100, " (500 with its Python loader)"),
    "images": (10, ""),
    "audio": (10, ""),
    "text": (10, " (100 with its default loader)"),
    "pr_curves": (100, ""),
}


def notes(log: Log) -> Iterator[Finding]:
    if not log.is_empty:
        yield from _sampled(log)
        yield from _no_graph(log)
    yield from _non_ascii_path(log)
    yield from _hparams_differ(log)
    yield from _manifests(log)


def _note(
    code: str, message: str, fix: str, run: str | None = None, tag: str | None = None
) -> Finding:
    return Finding(code, "note", run, tag, message, fix)


def _sampled(log: Log) -> Iterator[Finding]:
    all_series = [(run, series) for run in log.runs.values() for series in run.series.values()]
    longest = {}
    for plugin, (size, _) in SAMPLE_SIZES.items():
        over = [(run, s) for run, s in all_series if s.plugin == plugin and len(s) > size]
        if over:
            longest[plugin] = max(over, key=lambda pair: len(pair[1]))
    if longest:
        run, series = next(iter(longest.values()))
        size, other = SAMPLE_SIZES[series.plugin]
        message = f"TensorBoard shows a sample of {size:,}{other} of its {len(series):,} points."
        if len(longest) > 1:
            message += f" It also samples the {' and the '.join(list(longest)[1:])}."
        sizes = ",".join(f"{plugin}={len(s)}" for plugin, (_, s) in longest.items())
        fix = f"Add --all-points to tutor board, or run tensorboard --samples_per_plugin={sizes}"
        yield _note("sampled", message, fix, run.name, series.tag)


def _no_graph(log: Log) -> Iterator[Finding]:
    plugins = {plugin for run in log.runs.values() for plugin, _ in run.graph_series}
    if not plugins - {"meta_graph", "graph_tagged_run_metadata"}:
        fix = (
            "If you want one, call tf.summary.graph(f.get_concrete_function(...).graph) for a "
            "tf.function f, while a writer is the default."
        )
        yield _note("no-graph", "No run holds a graph that the Graphs tab can draw.", fix)


def _non_ascii_path(log: Log) -> Iterator[Finding]:
    top = os.path.abspath(os.path.expanduser(log.path))
    paths = [(None, top), *((r.name, f.path) for r in log.runs.values() for f in r.files)]
    for run, path in paths:
        if not path.isascii():
            part = next(part for part in re.split(r"[/\\]", path) if not part.isascii())
            message = (
                f"The name '{part}' has letters outside ASCII. That works on Linux, but on "
                "Windows, TensorFlow and TensorBoard are reported to fail with such paths."
            )
            fix = r"If TensorBoard finds nothing, use a plain path such as C:\logs."
            yield _note("non-ascii-path", message, fix, run)
            return


def _hparams_differ(log: Log) -> Iterator[Finding]:
    sessions = {name: values for name, run in log.runs.items() if (values := run.hparams)}
    names = {name for values in sessions.values() for name in values}
    fix = "Log the same names in every run, and keep different experiments in different folders."
    for run, values in sessions.items():
        if missing := sorted(names - set(values)):
            message = (
                f"Other runs log {_some(missing)}, but this one does not, so the HParams table "
                "has empty cells."
            )
            yield _note("hparams-differ", message, fix, run)
            return
    experiments = (run.series.get("_hparams_/experiment") for run in log.runs.values())
    declared = next((series.value(0) for series in experiments if series), None)
    columns = declared.get("hparams") if isinstance(declared, dict) else None
    if columns and (hidden := sorted(names - set(columns))):
        message = (
            f"Runs log {_some(hidden)}, which the log's first experiment does not declare, so "
            "the HParams table has no column for that."
        )
        yield _note("hparams-differ", message, fix)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return ", ".join(f"'{name}'" for name in names[:5]) + more


def _manifests(log: Log) -> Iterator[Finding]:
    for folder, manifest in log.manifests.items():
        if manifest.get("finished") is False:
            where = "" if folder == "." else f" in {folder}"
            message = f"The training{where} is still running, or it stopped before its last step."
            yield _note("unfinished", message, "If it was interrupted, go on with --resume.")
    for path in log.unreadable_manifests:
        message = f"{path} cannot be read, so the flags and versions of its run are unknown."
        yield _note("bad-manifest", message, "Copy the file again, or run the training again.")
