"""Event files to one plain model of runs, series and graphs, without TensorFlow."""

from tutor.logs.graphs import Graph, Node
from tutor.logs.model import Damage, EventFile, Log, Restart, Run
from tutor.logs.reader import load_log, load_sources
from tutor.logs.series import Series
from tutor.logs.sources import Source
from tutor.logs.values import Audio, Histogram, Image

__all__ = [
    "Audio",
    "Damage",
    "EventFile",
    "Graph",
    "Histogram",
    "Image",
    "Log",
    "Node",
    "Restart",
    "Run",
    "Series",
    "Source",
    "load_log",
    "load_sources",
]
