"""Events that are decoded as columns read just as they do one by one."""

import math
import random
import struct

import pytest
from tensorboard.compat.proto.event_pb2 import Event

from event_files import histogram, legacy, record, restart, scalar, tensor, write_events
from tutor.logs import events, load_log, records


def listed(tag, value, step):
    return tensor(tag, "scalars", step, dtype="DT_FLOAT", float_val=[value])


def simple(tag, value, step):
    return legacy(tag, step, simple_value=value)


def merged(*parts):
    event = Event()
    for part in parts:
        event.MergeFrom(part)
    return event


def oddities(write, step):
    """Each leaves a gap in some column, or an item too many. Two together could cancel out."""
    return [
        write("a", 1, 0),
        write("a", math.nan, step),
        write("new", 1, step),
        write("", 1, step),
        merged(write("a", 1, step), write("b", 2, step)),
        Event(step=step, summary={}),
        legacy("a", step),
        legacy("", step, node_name="a", histo={"num": 1}),
        restart(step),
        histogram("h", [(0, 1, 1)], step),
        write("h", 1, step),
        simple("a", 0, step),
        listed("a", 3, step),
        tensor("a", "scalars", step, dtype="DT_FLOAT"),
        tensor("a", "scalars", step, [2], dtype="DT_FLOAT", float_val=[1, 2]),
        tensor("a", "scalars", step, dtype="DT_INT32", tensor_content=struct.pack("<i", 7)),
        tensor("a", "scalars", step, dtype="DT_FLOAT", tensor_content=bytes(8)),
    ]


def contents(path, values=True):
    run = load_log(path, values=values).runs["."]
    return run.files, run.restarts, {tag: list(s.chunks()) for tag, s in run.series.items()}


@pytest.fixture
def batches(monkeypatch):
    """Whether each batch could be decoded as columns. Batches are small, so files can be."""
    outcomes, decode = [], events.scalar_columns

    def watched(*arguments):
        outcomes.append(decode(*arguments))
        return outcomes[-1]

    monkeypatch.setattr(events, "scalar_columns", watched)
    monkeypatch.setattr(events, "_FEW_EVENTS", 8)
    monkeypatch.setattr(records, "BLOCK_BYTES", 1000)
    return outcomes


@pytest.mark.parametrize("write", [scalar, simple, listed])
def test_both_ways_agree(tmp_path, monkeypatch, batches, write):
    for seed in range(60):
        rng = random.Random(seed)
        tags = rng.choice(["a" * 60, "abc" * 20, rng.choices("abc", k=60)])
        written = [write(tag, rng.random(), step - 9) for step, tag in enumerate(tags)]
        if seed % 4 == 0:
            written = [merged(e, *written[: rng.randrange(3)]) for e in written]
        for place in (15, 40):
            written[place:place] = rng.sample(oddities(write, place), 2)
        path = write_events(tmp_path, written)
        quick = contents(path), contents(path, values=False)
        with monkeypatch.context() as patch:
            patch.setattr(events, "scalar_columns", lambda *_: None)
            assert quick == (contents(path), contents(path, values=False)), seed
    assert sum(map(bool, batches)) > 200


@pytest.mark.parametrize(
    "byte", [0, 9, 20, -1], ids=["length", "its CRC", "payload", "its CRC too"]
)
def test_damage_deep_in_a_batch_is_found(tmp_path, batches, byte):
    written = [scalar("a", step, step) for step in range(1, 100)]
    start = write_events(tmp_path, written[:50]).stat().st_size
    end = write_events(tmp_path, written[:51]).stat().st_size
    path = write_events(tmp_path, written)
    data = bytearray(path.read_bytes())
    data[range(start, end)[byte]] ^= 1
    path.write_bytes(data)
    (file,) = load_log(path).damaged_files
    assert (file.damage.code, file.damage.offset, file.points) == ("corrupt", start, 50)
    assert any(batches)


def test_a_whole_record_that_is_no_event_ends_the_file(tmp_path, batches):
    path = write_events(tmp_path, [scalar("a", step, step) for step in range(1, 51)])
    good = path.read_bytes()
    path.write_bytes(good + record(b"\x2a\x7f") + good[40:])
    (file,) = load_log(path).damaged_files
    assert (file.damage.code, file.damage.offset, file.points) == ("corrupt", len(good), 50)
