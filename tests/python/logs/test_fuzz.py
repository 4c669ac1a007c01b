"""No bytes may crash the reader, the decoders or the validator.

For a longer search: TUTOR_FUZZ=50000 pytest tests/python/logs/test_fuzz.py
"""

import contextlib
import io
import json
import os
import wave
import zipfile

from hypothesis import given, settings
from hypothesis import strategies as st

import event_files as ev
from tutor import TutorError
from tutor.checks.compare import Options, compare_logs
from tutor.logs import Source, load_log, load_sources
from tutor.logs.graphs import node_timings
from tutor.views import tables
from tutor.views.comparison import Validation, as_json

fuzz = settings(max_examples=int(os.getenv("TUTOR_FUZZ", "250")))


def wav():
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(16)))
    return data.getvalue()


KERAS = {"config": {"name": "m", "layers": [{"class_name": "Dense", "config": {"name": "d"}}]}}
EVENTS = [
    *ev.scalars("keep", [0.9, 0.9]),
    ev.legacy("old", 1, simple_value=2),
    ev.tensor("double", "scalars", 1, dtype="DT_DOUBLE", double_val=[0.1]),
    ev.tensor("half", "scalars", 1, [1], dtype="DT_HALF", half_val=[5]),
    ev.histogram("weights", [(0, 1, 2), (1, 2, 3)], 1),
    ev.histogram("activations", [(0, 1, 2)], 1),
    ev.legacy("histo", 1, histo={"max": 2, "bucket_limit": [1, 2], "bucket": [3, 4]}),
    ev.image("digit", [[[0, 9], [5, 7]]] * 2, 1),
    ev.legacy("x/image/0", 1, image={"width": 1, "encoded_image_string": ev.png([[1]])}),
    ev.tensor("clip", "audio", 1, [1, 2], dtype="DT_STRING", string_val=[wav(), b"la"]),
    ev.text("note", "hello", 1),
    ev.hparams({"rate": 0.1, "name": "adam"}),
    ev.tensor("cloud", "mesh", 1, [2, 1], b"1", dtype="DT_INT64", int64_val=[1, 2]),
    ev.tensor("words", "own", 1, [2], dtype="DT_STRING", string_val=[b"a", b"b"]),
    ev.tensor("keras", "graph_keras_model", 0, string_val=[json.dumps(KERAS).encode()]),
    ev.graph(("a/b", "Add", ["c:0"])),
    ev.run_metadata("step1", 1, b"\n\x00"),
    ev.restart(0),
    ev.restart(2),
]
PAYLOADS = [event.SerializeToString() for event in EVENTS]
FILE = b"".join(map(ev.record, PAYLOADS))

# Replacing a byte with one byte keeps the lengths around it true, and so gets furthest in.
new_bytes = st.binary(min_size=1, max_size=1) | st.binary(max_size=9)
edits = st.lists(st.tuples(st.integers(0, 9999), new_bytes), min_size=1, max_size=3)


def edited(data, changes):
    for place, new in changes:
        place %= len(data) or 1
        data = data[:place] + new + data[place + max(1, len(new)) :]
    return data


def load(data):
    return load_sources("log", [Source("tfevents", len(data), lambda: io.BytesIO(data))])


def use_all_of(log):
    for run in log.runs.values():
        assert all(len(list(series.values())) == len(series) for series in run.series.values())
        assert isinstance(run.hparams, dict) and isinstance(run.scopes, set)
        assert all(isinstance(node_timings(s), dict) for s in run.run_metadata.values())
    for kind in tables.COLUMNS:
        assert len({len(column) for column in tables.columns(log, kind).values()}) == 1
    assert tables.write_csv(log, io.StringIO()) == len(tables.columns(log, "scalar")["value"])


@fuzz
@given(edits)
def test_a_changed_file_is_always_damaged(changes):
    data = edited(FILE, changes)
    log = load(data)
    use_all_of(log)
    assert bool(log.damaged_files) == (data != FILE)


@fuzz
@given(st.sampled_from(range(len(PAYLOADS))), edits, st.sampled_from([0, 0.01]))
def test_changed_events_with_good_crcs(index, changes, rtol):
    payloads = [*PAYLOADS[:index], edited(PAYLOADS[index], changes), *PAYLOADS[index + 1 :]]
    good, odd = load(FILE), load(b"".join(map(ev.record, payloads)))
    use_all_of(odd)
    options = Options(level="values", rtol=rtol)
    there, back = compare_logs(good, odd, options), compare_logs(odd, good, options)
    assert there.ok == back.ok
    json.dumps(as_json(there), allow_nan=False)
    assert all(line.isprintable() for line in repr(Validation(**vars(there))).split("\n"))


@fuzz
@given(st.sampled_from([0, 5, 6, 7]), st.lists(st.floats(), min_size=3, max_size=3))
def test_any_numbers_compare_without_a_crash(index, numbers):
    tag = EVENTS[index].summary.value[0].tag
    event = ev.histogram(tag, [numbers], 1)
    if index == 0:
        event = ev.tensor(tag, "scalars", 0, dtype="DT_DOUBLE", double_val=numbers[:1])
    payloads = [*PAYLOADS[:index], event.SerializeToString(), *PAYLOADS[index + 1 :]]
    good, odd = load(FILE), load(b"".join(map(ev.record, payloads)))
    options = Options(level="values")
    assert compare_logs(good, odd, options).ok == compare_logs(odd, good, options).ok


@fuzz
@given(edits)
def test_a_changed_zip_is_read_or_refused(tmp_path_factory, changes):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("log/é/tfevents"), FILE[:150], zipfile.ZIP_DEFLATED)
    path = tmp_path_factory.getbasetemp() / "fuzz.zip"
    path.write_bytes(edited(data.getvalue(), changes))
    with contextlib.suppress(TutorError):
        use_all_of(load_log(path))
