"""Findings about a run's files: foreign, damaged, copied or empty."""

import os
import posixpath
from collections.abc import Collection, Iterator

from tutor.checks.diagnose.findings import Finding, Severity
from tutor.checks.diagnose.loaders import on_each_loader
from tutor.checks.diagnose.writers import advice
from tutor.locales import phrase
from tutor.logs import EventFile, Log, Run, set_up
from tutor.text import count


def file_findings(log: Log, run: Run, growing: Collection[str]) -> Iterator[Finding]:
    for file in run.files:
        if file.damage:
            yield _damage(run, file, file.path in growing)
        if file.copy_of:
            message = f"{file.path} is a copy of {file.copy_of}, and is not counted here. "
            message += on_each_loader(rust="draws its points once", python="draws its points twice")
            fix = phrase("Delete the copy.")
            yield Finding("duplicate-file", "note", run.name, None, message, fix)
    profiled = any(file.name.endswith(".profile-empty") for file in run.files)
    if profiled or any(file.damage for file in run.files):
        return
    is_from_callback = all(file.name.endswith(set_up.FILE_SUFFIX) for file in run.files)
    if is_from_callback and run.series.keys() <= {set_up.TAG}:
        message = (
            "It holds no epoch. So fit() stopped before its first epoch ended, or is in it now."
        )
        fix = phrase(
            "Read the error that fit() printed. If it is still running, wait for that epoch."
        )
        yield Finding("empty-run", "warning", run.name, None, message, fix)
    elif run.is_empty:
        yield _empty_run(log, run)


def _damage(run: Run, file: EventFile, is_growing: bool) -> Finding:
    assert file.damage
    code, offset, reason = file.damage
    severity: Severity = "error"
    where = f"{file.path}, at byte {offset}: {reason}, after {count(file.points, 'good point')}."
    if code == "not-event-file":
        message = f"{file.path} is no event file: {reason}. TensorBoard skips it silently."
        if file.looks_like == "lfs":
            fix = phrase("Fetch the real files: git lfs install && git lfs pull")
        elif file.looks_like in ("zip", "gzip"):
            fix = phrase("Unpack it. TensorBoard reads no compressed files.")
        else:
            fix = phrase("Fetch the real file again, or give this one a name without 'tfevents'.")
    elif code == "corrupt":
        message = f"{where} A bad copy or a failing disk changed its bytes. " + on_each_loader(
            rust="may show wrong values, or hide the rest of the file",
            python="hides the rest of the file",
        )
        fix = phrase("Copy the file again from where it was written, or run the program again.")
    elif is_growing:
        severity, fix = "note", phrase("None is needed. Look again when the program has ended.")
        message = f"{where} It is still being written."
    elif _was_resumed(run, file):
        severity, fix = "note", phrase("None is needed.")
        message = f"{where} The program was cut off, and a later file resumes the run."
    else:
        severity = "warning"
        message = f"{where} The program was killed or is still running, or a copy was cut short."
        fix = _let_it_end(run)
    return Finding(code, severity, run.name, None, message, fix)


def _was_resumed(run: Run, file: EventFile) -> bool:
    """A later restart goes on from a step that the file reached, so nothing is missing."""
    reached = [
        step
        for series in run.series.values()
        for step, position in zip(series.steps, series.positions, strict=True)
        if position in file.positions
    ]
    after = [restart.step for restart in run.restarts if restart.position >= file.positions.stop]
    return bool(reached and after) and min(reached) < after[0] <= max(reached) + 1


def _empty_run(log: Log, run: Run) -> Finding:
    message = "Its event files hold no data, so TensorBoard has nothing to draw."
    if excuse := _excuse_for_empty(log, run):
        return Finding(
            "empty-run", "note", run.name, None, f"{message} {excuse}", phrase("None is needed.")
        )
    message += " The writer was never flushed or closed, or nothing was written to it."
    return Finding("empty-run", "warning", run.name, None, message, _write_and_close(run))


def _let_it_end(run: Run) -> str:
    return advice(
        run,
        keras=phrase("Let the program reach the end of fit(), and copy the log only after that."),
        tensorflow=phrase(
            "Let the program reach writer.close() (in R, writer$close()), and copy the log only "
            "after that."
        ),
        other=phrase("Let the program reach writer.close(), and copy the log only after that."),
    )


def _write_and_close(run: Run) -> str:
    return advice(
        run,
        tensorflow=phrase(
            "Make the writer the default while you call tf.summary (see as_default()), and end "
            "with writer.close() (in R, writer$close())."
        ),
        pytorch=phrase(
            "Call writer.add_scalar() or the like on this very writer, and end with writer.close()."
        ),
        other=phrase(
            "Check that the program logs to this very writer, and end with writer.close()."
        ),
    )


def _excuse_for_empty(log: Log, run: Run) -> str | None:
    if log.manifests.get(posixpath.dirname(run.name) or ".", {}).get("finished") is True:
        others = (other for other in log.runs.values() if not other.is_empty)
        # The demo opens its files with a restart event, even if it then has nothing to say.
        if run.restarts and any(others):
            return "The training ended before it had anything to write here."
    prefix = "" if run.name == "." else run.name + "/"
    if any(name.startswith(prefix) and not other.is_empty for name, other in log.runs.items()):
        return "The data is in the runs below it, as after add_scalars() or add_hparams()."
    folder = os.path.join(os.path.expanduser(log.path), run.name)
    has_projector = run.name in (posixpath.dirname(path) or "." for path in log.projector_configs)
    if has_projector or os.path.exists(os.path.join(folder, "plugins")):
        return "The folder is there for the projector or the profiler."
    return None
