"""What a log holds: runs, their files, and their series.

A run's files are read in name order as one stream of events, as TensorBoard reads them. An event's
*position* is its number in that stream, from 0. Points, restarts and files all carry positions,
so they tell what came before what.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from tutor.logs.graphs import Graph, graphs_in
from tutor.logs.series import Series


class Damage(NamedTuple):
    """Why reading a file stopped. All that precedes `offset` was read, and nothing after it."""

    code: Literal["not-event-file", "truncated", "corrupt"]
    offset: int
    reason: str  # completes "FILE: ..."


class Restart(NamedTuple):
    """A SessionLog.START event: the writer says that it goes on from `step`."""

    position: int
    step: int


@dataclass
class EventFile:
    path: str  # relative to the log, with forward slashes
    size: int
    version: str | None = None  # normally "brain.Event:2"
    writer: str = ""  # the module that wrote it; only newer writers say
    positions: range = range(0)  # of its events, the header included
    points: int = 0  # graphs and run metadata are not points
    first_time: float | None = None  # wall times of the first and the last event
    last_time: float | None = None
    damage: Damage | None = None
    looks_like: str | None = None  # of what is no event file: a key of records.LOOKALIKES
    copy_of: str | None = None  # a "(1)" copy of that path; its points are not read again

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass
class Run:
    """A folder that directly holds event files."""

    name: str  # relative to the log, with forward slashes; "." for the log's own folder
    files: list[EventFile] = field(default_factory=list)
    series: dict[str, Series] = field(default_factory=dict)  # by tag, in order of first use
    restarts: list[Restart] = field(default_factory=list)
    run_metadata: dict[str, Series] = field(default_factory=dict)  # by tag
    graph_series: dict[tuple[str, str], Series] = field(default_factory=dict)  # by plugin and tag

    @cached_property
    def graphs(self) -> list[Graph]:
        """The last graph of each form and tag, which is the one that TensorBoard draws."""
        return graphs_in(self.graph_series.values())

    @property
    def scopes(self) -> set[str]:
        """The name scopes of all graphs, at every depth: `layer1`, `layer1/weights`."""
        return {scope for graph in self.graphs for scope in graph.scopes}

    @property
    def hparams(self) -> dict[str, Any]:
        """The run's hyperparameters by name; empty if it logged none."""
        series = self.series.get("_hparams_/session_start_info")
        return (series.value(-1) or {}) if series and series.kind == "hparams" else {}

    @property
    def is_empty(self) -> bool:
        return not (self.series or self.graph_series or self.run_metadata)


@dataclass
class Log:
    path: str  # as the user gave it
    runs: dict[str, Run] = field(default_factory=dict)  # in name order
    manifests: dict[str, dict[str, Any]] = field(default_factory=dict)  # by folder
    unreadable_manifests: list[str] = field(default_factory=list)
    projector_configs: list[str] = field(default_factory=list)  # paths, as those of event files

    @property
    def manifest(self) -> dict[str, Any] | None:
        """The `tutor-run.json` at the top of the log."""
        return self.manifests.get(".")

    @property
    def damaged_files(self) -> list[EventFile]:
        return [file for run in self.runs.values() for file in run.files if file.damage]

    @property
    def is_empty(self) -> bool:
        return all(run.is_empty for run in self.runs.values())
