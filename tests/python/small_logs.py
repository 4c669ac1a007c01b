"""Writes small event files for the tests of inspect, report and board."""

from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

HEADER = Event(file_version="brain.Event:2")


def scalar(tag, step, value, time=None):
    values = [Summary.Value(tag=tag, simple_value=value)]
    return Event(step=step, wall_time=time or 1.0, summary=Summary(value=values))


def curve(tag, values, steps=None, start_time=1000.0):
    """One event a second."""
    pairs = zip(range(len(values)) if steps is None else steps, values, strict=True)
    return [scalar(tag, step, value, start_time + i) for i, (step, value) in enumerate(pairs)]


def start(step):
    return Event(step=step, session_log=SessionLog(status=SessionLog.START))


def write(folder, events, name="events.out.tfevents.1.host", header=True):
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / name, "wb") as file:
        writer = RecordWriter(file)
        for event in [HEADER] * header + list(events):
            writer.write(event.SerializeToString())
    return folder / name
