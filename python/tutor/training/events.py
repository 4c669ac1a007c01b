"""Opens a writer, and writes the kinds of event that `tf.summary` has no call for."""

import time
from pathlib import Path
from typing import Any

import tensorflow as tf
from tensorflow.core.util.event_pb2 import Event, SessionLog


def open_writer(folder: Path, suffix: str, first_step: int) -> tf.summary.SummaryWriter:
    # Leaving `as_default()` flushes, so each step reaches the disk whole, in one go.
    writer = tf.summary.create_file_writer(str(folder), max_queue=1000, filename_suffix=suffix)
    # Tells a TensorBoard that watched the run being killed to forget the steps that we now redo.
    write_event(writer, step=first_step, session_log=SessionLog(status=SessionLog.START))
    return writer


def write_event(writer: tf.summary.SummaryWriter, **fields: Any) -> None:
    event = Event(wall_time=time.time(), **fields).SerializeToString()
    tf.raw_ops.ImportEvent(writer=writer._resource, event=event)
    writer.flush()
