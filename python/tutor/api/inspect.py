"""`inspect_log`: what a log holds and what is wrong with it."""

import os
import time
from typing import Any

from tutor.arguments import one_path
from tutor.checks.diagnose import diagnose
from tutor.checks.diagnose.network import examine
from tutor.checks.nearby import load_or_point_nearby
from tutor.logs import Log, Run
from tutor.views.inspection import Inspection


def inspect_log(log: str | os.PathLike[str]) -> Inspection:
    """Say what a log holds and what is wrong with it.

    Args:
        log: a folder, one event file, or a zip of a folder.
    """
    one_path(log, "log")
    return inspect_loaded(load_or_point_nearby(log))


def inspect_loaded(log: Log) -> Inspection:
    runs = [_contents(run) for run in log.runs.values()]
    network = examine(log)
    return Inspection(
        log.path,
        runs,
        diagnose(log, growing=_growing_files(log), network=network),
        judged=[{"code": code, "runs": names} for code, names in network.judged.items()],
        not_judged=[
            {"code": code, "runs": names, "advice": advice}
            for (code, advice), names in network.not_judged.items()
        ],
        projector_configs=log.projector_configs,
    )


def _growing_files(log: Log) -> set[str]:
    """A file that ends in mid-record and then grows is only being written."""
    top = os.path.expanduser(log.path)
    files = [f for f in log.damaged_files if f.damage and f.damage.code == "truncated"]
    places = [(f, os.path.join(top, f.path) if os.path.isdir(top) else top) for f in files]
    fresh = [(file, place) for file, place in places if time.time() - os.path.getmtime(place) < 5]
    if fresh:
        time.sleep(0.3)
    return {
        file.path
        for file, place in fresh
        if os.path.basename(place) == file.name and os.path.getsize(place) > file.size
    }


def _contents(run: Run) -> dict[str, Any]:
    tags = [
        {
            "tag": series.tag,
            "kind": series.kind,
            "plugin": series.plugin,
            "points": len(series),
            "first_step": min(series.steps),
            "last_step": max(series.steps),
        }
        for series in sorted(run.series.values(), key=lambda s: (s.kind != "scalar", s.kind, s.tag))
    ]
    return {
        "name": run.name,
        "files": [file.name for file in run.files],
        "tags": tags,
        "graphs": [{"form": g.form, "tag": g.tag, "nodes": len(g.nodes)} for g in run.graphs],
        "run_metadata": list(run.run_metadata),
    }
