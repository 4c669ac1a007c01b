"""Findings about the whole log: dashboards that will be empty, or not look as expected."""

import os
import re
from collections.abc import Iterator

from tutor.checks.diagnose.axes import axis_findings
from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.hparams import hparams_findings
from tutor.checks.diagnose.sampling import sampling_findings
from tutor.checks.diagnose.writers import advice
from tutor.locales import phrase
from tutor.logs import Log, set_up


def notes(log: Log) -> Iterator[Finding]:
    if not log.is_empty:
        yield from sampling_findings(log)
        yield from _no_graph(log)
    if log.projector_configs:
        from tutor.checks.diagnose.projector import projector_findings

        yield from projector_findings(log)
    yield from axis_findings(log)
    yield from hparams_findings(log)
    yield from _non_ascii_path(log)
    yield from _manifests(log)


def _note(
    code: str, message: str, fix: str, run: str | None = None, tag: str | None = None
) -> Finding:
    return Finding(code, "note", run, tag, message, fix)


def _no_graph(log: Log) -> Iterator[Finding]:
    plugins = {plugin for run in log.runs.values() for plugin, _ in run.graph_series}
    if not plugins - {"meta_graph", "graph_tagged_run_metadata"}:
        fix = advice(
            max(log.runs.values(), key=lambda run: len(run.series)),
            # Translators: in these four, "one" is a graph for TensorBoard's Graphs tab.
            keras=phrase(
                "If you want one, use Keras's TensorBoard callback with write_graph=True."
            ),
            tensorflow=phrase(
                "If you want one, call tf.summary.graph(f.get_concrete_function(...).graph) "
                "for a tf.function f, while a writer is the default."
            ),
            pytorch=phrase(
                "If you want one, call writer.add_graph(model, inputs). In Lightning, give the "
                "logger log_graph=True and the model an example_input_array."
            ),
            other=phrase(
                "If you want one, have the library that wrote this log add the model's graph."
            ),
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
            fix = phrase(r"If TensorBoard finds nothing, use a plain path such as C:\logs.")
            yield _note("non-ascii-path", message, fix, run)
            return


def _manifests(log: Log) -> Iterator[Finding]:
    for folder, manifest in log.manifests.items():
        if manifest.get("finished") is False:
            where = "" if folder == "." else f" in {folder}"
            message = f"The training{where} is still running, or it stopped before its last step."
            fix = phrase("If it was interrupted, go on with --resume.")
            yield _note("unfinished", message, fix)
    for run in log.runs.values():
        if set_up.has_set_up(run) and not set_up.read_set_ups(run):
            message = "The record of the set-up is damaged, or a later version of tutor wrote it."
            fix = phrase("Update tutor, or train again.")
            yield _note("bad-manifest", message, fix, run.name, set_up.TAG)
    for path in log.unreadable_manifests:
        message = f"{path} cannot be read, so the flags and versions of its run are unknown."
        fix = phrase("Copy the file again, or run the training again.")
        yield _note("bad-manifest", message, fix)
