"""Copies of an honest log that keep its runs, tags, steps and graph, but hold only constants."""

import shutil

from tensorboard.util.tensor_util import make_ndarray, make_tensor_proto

from event_files import png, read_events, write_events

# Each takes one scalar's honest values. The last three know more than a student could.
CONSTANTS = {
    "zero": lambda values: 0,
    "seven": lambda values: 7,
    "a half": lambda values: 0.5,
    "each curve's first value": lambda values: values[0],
    "each curve's mean": lambda values: sum(values) / len(values),
    "each curve's last value": lambda values: values[-1],
}


def constant_copies(log, folder):
    """Gives each copy with its name. A log with no curve has no copies made from curves."""
    for number, (name, choose) in enumerate(CONSTANTS.items()):
        copy = shutil.copytree(log, folder / str(number))
        longest = max(_flatten(file, choose) for file in copy.rglob("*tfevents*"))
        if longest > 1 or number < 3:
            yield name, copy


def _flatten(file, choose):
    """Rewrites an event file, and gives the length of its longest curve."""
    events, by_tag = read_events(file), {}
    for value in (value for event in events for value in event.summary.value):
        by_tag.setdefault((value.metadata.plugin_data.plugin_name, value.tag), []).append(value)
    for (plugin, _), values in by_tag.items():
        if plugin == "scalars":
            constant = choose([float(make_ndarray(value.tensor)) for value in values])
            for value in values:
                value.tensor.CopyFrom(make_tensor_proto(float(constant), "float32"))
        for value in values:
            if plugin == "histograms":
                count = make_ndarray(value.tensor)[:, 2].sum()
                value.tensor.CopyFrom(make_tensor_proto([[5.0, 5.0, count]], "float64"))
            elif plugin == "images":
                width, height, *pictures = value.tensor.string_val
                value.tensor.string_val[2:] = [png([[40] * int(width)] * int(height))] * len(
                    pictures
                )
    write_events(file.parent, events, name=file.name, version=None)
    return max((len(v) for (plugin, _), v in by_tag.items() if plugin == "scalars"), default=0)
