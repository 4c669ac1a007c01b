"""Writes the kinds of event that `tf.summary` has no call for."""

import time
from typing import Any

import tensorflow as tf
from tensorflow.core.util.event_pb2 import Event


def write_event(writer: tf.summary.SummaryWriter, **fields: Any) -> None:
    event = Event(wall_time=time.time(), **fields).SerializeToString()
    # No public call takes a restart or the timings, so this needs the writer's private handle.
    tf.raw_ops.ImportEvent(writer=writer._resource, event=event)
    writer.flush()
