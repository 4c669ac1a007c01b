"""Finding a log's files, the record framing, damage, ordinary mess and the limits."""

import errno
import gzip
import json
import os
import shutil
import struct
import subprocess
import sys
import unicodedata
import zipfile

import pytest

from event_files import graph, record, restart, run_metadata, scalars, write_events
from tutor import TutorError
from tutor.logs import Restart, events, limits, load_log, records
from tutor.logs.records import masked_crc

LOSS = [0.75, 0.5, 0.25]


def losses(log):
    return {name: run.series["loss"].scalars() for name, run in log.runs.items()}


def write_zip(path, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.fixture
def file(tmp_path):
    return write_events(tmp_path / "log" / "train", scalars("loss", LOSS))


def test_the_crc_is_tensorboards():
    assert masked_crc(b"\x1a\x11CRC test, one two") == 0x5794D08A


def test_files_of_a_run_are_one_stream_in_name_order(tmp_path):
    write_events(tmp_path, restart(-1), scalars("loss", [3, 4], [-1, 2**40]), time=20)
    write_events(tmp_path, scalars("loss", [1, 2]), graph("a/b"), run_metadata("m", 1), time=10)
    run = load_log(tmp_path).runs["."]
    loss = run.series["loss"]
    assert list(loss.steps) == [0, 1, -1, 2**40]
    assert list(loss.wall_times) == [11, 12, 22, 23]
    assert list(loss.positions) == [1, 2, 7, 8]
    assert loss.scalars() == [1, 2, 3, 4]
    assert run.restarts == [Restart(position=6, step=-1)]
    assert [(f.positions, f.points, f.first_time, f.last_time, f.version) for f in run.files] == [
        (range(5), 2, 10, 14, "brain.Event:2"),
        (range(5, 9), 2, 20, 23, "brain.Event:2"),
    ]
    assert (list(run.series), list(run.run_metadata), run.scopes) == (["loss"], ["m"], {"a"})


def test_one_event_file_is_a_log(file):
    assert losses(load_log(file)) == {".": LOSS}


def test_a_cut_at_any_byte_keeps_the_whole_records_before_it(file):
    data = file.read_bytes()
    ends = [0]
    while ends[-1] < len(data):
        ends.append(ends[-1] + 16 + struct.unpack_from("<Q", data, ends[-1])[0])
    for size in range(len(data) + 1):
        file.write_bytes(data[:size])
        run = load_log(file).runs["."]
        whole = [end for end in ends if end <= size]
        damage = run.files[0].damage
        assert (damage and damage[:2]) == (None if size in ends else ("truncated", whole[-1]))
        kept = run.series["loss"].scalars() if run.series else []
        assert kept == LOSS[: max(0, len(whole) - 2)]


def test_a_changed_bit_in_any_byte_is_damage(file):
    data = file.read_bytes()
    for index in range(len(data)):
        file.write_bytes(data[:index] + bytes([data[index] ^ 1 << index % 8]) + data[index + 1 :])
        run = load_log(file).runs["."]
        assert run.files[0].damage.code == "corrupt"
        assert index - 80 < run.files[0].damage.offset <= index
        assert all(s.scalars() == LOSS[: len(s)] and len(s) < 3 for s in run.series.values())


def test_a_whole_record_that_is_no_event_is_damage(file):
    size = file.stat().st_size
    file.write_bytes(file.read_bytes() + record(b"\xff\xff"))
    log = load_log(file)
    assert log.damaged_files[0].damage[:2] == ("corrupt", size)
    assert losses(log) == {".": LOSS}


@pytest.mark.parametrize(
    "data, reason",
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", "Git LFS"),
        (gzip.compress(b"events" * 9, mtime=1), "gzip"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b"hello", "does not begin"),
    ],
)
def test_other_files_under_an_event_name_are_named(tmp_path, data, reason):
    (tmp_path / "events.out.tfevents.1.host").write_bytes(data)
    (file,) = load_log(tmp_path).damaged_files
    assert file.damage.code == "not-event-file" and reason in file.damage.reason


def test_ordinary_mess_reads_like_a_clean_log(file):
    train, root = file.parent, file.parent.parent
    (train / f"._{file.name}").write_bytes(b"\x00\x05\x16\x07" * 9)
    write_events(root / "__MACOSX" / "train", scalars("loss", [9]))
    write_events(train, name=file.name + ".profile-empty")
    (train / "events.out.tfevents.2.empty").touch()
    shutil.copy(file, f"{file} (1)")
    (train / f"{file.name} - Copy").write_bytes(file.read_bytes()[:-9])  # copied while written
    write_events(root.parent / "neighbour", scalars("loss", [9]))
    for name, target in {"loop": root, "up": root.parent, "self": "self", "gone": "x"}.items():
        (train / name).symlink_to(target)
    (root / "latest").symlink_to(train)
    os.mkfifo(train / "tfevents.pipe")
    log = load_log(root)
    assert losses(log) == {"train": LOSS}
    assert not log.damaged_files
    assert [f.copy_of for f in log.runs["train"].files if f.copy_of] == [f"train/{file.name}"] * 2


def test_a_file_named_like_a_copy_is_read_if_it_is_none(file):
    write_events(file.parent, scalars("loss", [9]), name=f"{file.name} (1)")
    assert losses(load_log(file.parent)) == {".": [*LOSS, 9]}


def test_a_link_to_a_run_elsewhere_is_followed(file, tmp_path):
    (tmp_path / "all").mkdir()
    (tmp_path / "all" / "first").symlink_to(file.parent)
    assert losses(load_log(tmp_path / "all")) == {"first": LOSS}


@pytest.mark.parametrize(
    "names, runs",
    [
        (["log/train/F", "log/test/F", "__MACOSX/log/train/._F"], ["test", "train"]),
        (["train/F", "test/F"], ["test", "train"]),
        (["train/F"], ["train"]),
        (["log/F"], ["."]),
        (["F"], ["."]),
        (["log\\train\\F"], ["train"]),
        (["../../log/train/F"], ["train"]),
        ([unicodedata.normalize("NFD", "log/학습/F")], ["학습"]),
    ],
)
def test_a_zip_has_the_runs_of_its_folder(file, tmp_path, names, runs):
    members = {name.replace("F", file.name): file.read_bytes() for name in names}
    assert losses(load_log(write_zip(tmp_path / "a.zip", members))) == dict.fromkeys(runs, LOSS)


def test_a_zip_starts_at_its_manifest_and_may_hold_undeclared_utf8(file, tmp_path):
    manifest = json.dumps({"format": "tutor-run", "version": 1})
    members = {"a/b/tutor-run.json": manifest, f"a/b/######/{file.name}": file.read_bytes()}
    path = write_zip(tmp_path / "a.zip", members, zipfile.ZIP_STORED)
    path.write_bytes(path.read_bytes().replace(b"######", "학습".encode()))
    log = load_log(path)
    assert log.manifest and losses(log) == {"학습": LOSS}


def test_a_broken_zip_is_a_clear_error(file, tmp_path):
    path = write_zip(tmp_path / "a.zip", {file.name: file.read_bytes()})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(TutorError, match="a.zip cannot be read as a zip"):
        load_log(path)


def test_manifests(file):
    root = file.parent.parent
    path = root / "tutor-run.json"
    manifest = {"format": "tutor-run", "version": 1, "flags": {"seed": 3}}
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text(json.dumps(manifest), encoding)
        assert load_log(root).manifest == manifest
    assert load_log(root.parent).manifests == {"log": manifest}
    for text in ("{", "[]", "[" * 99_999, json.dumps(manifest | {"flags": 3})):
        path.write_text(text)
        assert load_log(root).unreadable_manifests == ["tutor-run.json"]
    path.write_text(json.dumps(manifest | {"version": 2}))
    with pytest.raises(TutorError, match="version 2.*Update tutor"):
        load_log(root)


@pytest.mark.parametrize(
    "limit, value, words",
    [
        ("RECORD_BYTES", 30, "the record at byte 40"),
        ("UNZIPPED_BYTES", 100, "unpacks to"),
        ("EVENT_FILES", 1, "more than 1 event files"),
        ("FOLDER_ENTRIES", 1, "more than 1 files and folders"),
        ("SERIES", 1, "more than 1 tags"),
    ],
)
def test_limits(file, tmp_path, monkeypatch, limit, value, words):
    write_events(tmp_path / "log" / "test", scalars("loss", LOSS))
    archive = shutil.make_archive(str(tmp_path / "a"), "zip", tmp_path / "log")
    monkeypatch.setattr(records, "BLOCK_BYTES", 40)  # a record within a block is never too large
    monkeypatch.setattr(limits, limit, value)
    for path in [archive] + [tmp_path / "log"] * (limit != "UNZIPPED_BYTES"):
        with pytest.raises(TutorError, match=words):
            load_log(path)


def test_a_huge_length_with_a_good_crc_is_not_believed(file):
    length = struct.pack("<Q", 1 << 60)
    file.write_bytes(file.read_bytes() + length + struct.pack("<I", masked_crc(length)))
    log = load_log(file)
    assert "past the limit" in log.damaged_files[0].damage.reason
    assert losses(log) == {".": LOSS}


def test_points_past_the_memory_budget_read_the_same(tmp_path, monkeypatch):
    numbers = list(range(100))
    write_events(tmp_path, graph("a/b"), scalars("loss", numbers), scalars("other", numbers))
    monkeypatch.setattr(events, "MEMORY_BUDGET", 1000)
    run = load_log(tmp_path).runs["."]
    for series in run.series.values():
        assert len(series.tail.steps) < 20 and len(series) == 100
        assert series.scalars() == list(series.steps) == list(series.values()) == numbers
        assert [series.value(index) for index in (0, 37, -1)] == [0, 37, 99]
    assert run.scopes == {"a"}


def test_a_full_disk_and_an_unreadable_file_are_clear_errors(file, monkeypatch):
    def fail(code):
        def raise_error(*args, **options):
            raise OSError(code, os.strerror(code))

        return raise_error

    monkeypatch.setattr(events, "MEMORY_BUDGET", 0)
    monkeypatch.setattr("tempfile.TemporaryFile", fail(errno.ENOSPC))
    with pytest.raises(TutorError, match="temporary disk space.*TMPDIR"):
        load_log(file)
    monkeypatch.setattr("tutor.logs.sources._open", fail(errno.EACCES))
    with pytest.raises(TutorError, match="cannot be read: Permission denied"):
        load_log(file)


def test_validating_imports_neither_tensorflow_nor_numpy(file, tmp_path):
    shutil.copytree(file.parent, tmp_path / "b")
    code = (
        "import sys, tutor; assert tutor.validate_logs(*sys.argv[1:], level='values').identical;"
        "assert not {'tensorflow', 'numpy', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, file.parent, tmp_path / "b"], check=True)
