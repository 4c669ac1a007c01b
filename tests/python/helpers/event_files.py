"""Write small event files without TensorFlow.

write_events(tmp_path / "train", scalars("loss", [0.9, 0.5]), graph("layer1/add"))
"""

import io
import struct
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event, SessionLog, TaggedRunMetadata
from tensorboard.compat.proto.graph_pb2 import GraphDef
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.compat.proto.tensor_pb2 import TensorProto

from tutor.logs.records import masked_crc

START_TIME = 1_700_000_000


def record(payload):
    length = struct.pack("<Q", len(payload))
    crcs = [struct.pack("<I", masked_crc(part)) for part in (length, payload)]
    return length + crcs[0] + payload + crcs[1]


def write_events(folder, *events, time=START_TIME, name=None, version="brain.Event:2"):
    """Writes events, or lists of them, to a new file. Those with no wall time get `time` + n."""
    flat = [Event(file_version=version)] if version else []
    for item in events:
        flat += [item] if isinstance(item, Event) else item
    path = Path(folder, name or f"events.out.tfevents.{time}.host")
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "wb") as file:
        for index, event in enumerate(flat):
            timed = Event(wall_time=time + index)
            timed.MergeFrom(event)
            file.write(record(timed.SerializeToString()))
    return path


def read_events(path):
    """The events of an undamaged file, to change and write again with `version=None`."""
    data, events, offset = Path(path).read_bytes(), [], 0
    while offset < len(data):
        (length,) = struct.unpack_from("<Q", data, offset)
        events.append(Event.FromString(data[offset + 12 : offset + 12 + length]))
        offset += length + 16
    return events


def tensor(tag, plugin, step, shape=(), content=b"", **fields):
    """A TensorFlow 2 value. `fields` go to the TensorProto, and `content` to the plugin."""
    proto = TensorProto(tensor_shape={"dim": [{"size": size} for size in shape]}, **fields)
    metadata = {"plugin_data": {"plugin_name": plugin, "content": content}}
    return legacy(tag, step, tensor=proto, metadata=metadata)


def legacy(tag, step, **fields):
    """A TensorFlow 1 value, such as `simple_value=0.5`."""
    return Event(step=step, summary=Summary(value=[Summary.Value(tag=tag, **fields)]))


def scalar(tag, value, step):
    return tensor(tag, "scalars", step, dtype="DT_FLOAT", tensor_content=struct.pack("<f", value))


def scalars(tag, values, steps=None):
    """Steps count from 0 unless given."""
    pairs = enumerate(values) if steps is None else zip(steps, values, strict=True)
    return [scalar(tag, value, step) for step, value in pairs]


def histogram(tag, buckets, step):
    """`buckets` has a (left, right, count) for each."""
    data = b"".join(struct.pack("<3d", *bucket) for bucket in buckets)
    shape = (len(buckets), 3)
    return tensor(tag, "histograms", step, shape, dtype="DT_DOUBLE", tensor_content=data)


def png(rows, **options):
    """A grey PNG from rows of numbers in 0..255."""
    from PIL import Image

    data = io.BytesIO()
    pixels = bytes(int(pixel) for row in rows for pixel in row)
    Image.frombytes("L", (len(rows[0]), len(rows)), pixels).save(data, "PNG", **options)
    return data.getvalue()


def image(tag, pictures, step, **options):
    strings = [b"%d" % len(pictures[0][0]), b"%d" % len(pictures[0])]
    strings += [png(rows, **options) for rows in pictures]
    return tensor(tag, "images", step, [len(strings)], dtype="DT_STRING", string_val=strings)


def text(tag, words, step):
    return tensor(tag, "text", step, dtype="DT_STRING", string_val=[words.encode()])


def hparams(values, start_time=0):
    from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

    data = HParamsPluginData(session_start_info={"start_time_secs": start_time})
    for name, value in values.items():
        field = {str: "string_value", bool: "bool_value"}.get(type(value), "number_value")
        setattr(data.session_start_info.hparams[name], field, value)
    return tensor("_hparams_/session_start_info", "hparams", 0, content=data.SerializeToString())


def experiment(names, metrics):
    """What hparams_config() declares. A metric is a tag, or a group and a tag."""
    from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

    data = HParamsPluginData(experiment={"hparam_infos": [{"name": name} for name in names]})
    for metric in metrics:
        group, tag = ("", metric) if isinstance(metric, str) else metric
        data.experiment.metric_infos.add(name={"group": group, "tag": tag})
    return tensor("_hparams_/experiment", "hparams", 0, content=data.SerializeToString())


def graph(*nodes):
    """Each node is a name, or (name, op, inputs)."""
    full = [(node, "NoOp", []) if isinstance(node, str) else node for node in nodes]
    graph_def = GraphDef(node=[{"name": n, "op": op, "input": inputs} for n, op, inputs in full])
    return Event(graph_def=graph_def.SerializeToString())


def run_metadata(tag, step, data=b""):
    return Event(step=step, tagged_run_metadata=TaggedRunMetadata(tag=tag, run_metadata=data))


def restart(step):
    return Event(step=step, session_log=SessionLog(status=SessionLog.START))
