import json
import math
import shutil
import threading

import pytest

from demos import ROOT
from event_files import (
    START_TIME,
    graph,
    histogram,
    hparams,
    image,
    record,
    restart,
    scalar,
    scalars,
    tensor,
    text,
    write_events,
)
from sick_logs import only, problems
from tutor import inspect_log

LATER = START_TIME + 10_000
PUBLIC = ROOT.parent / "shared" / "event-logs"
FALLING = [2.0, 1.0, 0.5, 0.25]


def write_manifest(folder, **fields):
    manifest = {"format": "tutor-run", "version": 1, **fields}
    (folder / "tutor-run.json").write_text(json.dumps(manifest))


def test_ordinary_mess_is_healthy(tmp_path):
    file = write_events(tmp_path / "train", graph("a"), scalars("loss", FALLING, [-2, -1, 0, 9]))
    shutil.copy(file, f"{file} (1)")
    write_events(tmp_path / "train", time=LATER)
    file.with_name("events.out.tfevents.0").touch()
    file.with_name("._" + file.name).write_bytes(b"\x00\x05\x16\x07" + bytes(50))
    write_events(tmp_path / "profile", name="events.out.tfevents.1.profile-empty")
    assert [(f.code, f.severity) for f in inspect_log(tmp_path).findings] == [
        ("duplicate-file", "note")
    ]


@pytest.mark.parametrize(
    "content, fix",
    [(b"version https://git-lfs", "git lfs pull"), (b"\x1f\x8b\x08\x01" * 9, "Unpack")],
)
def test_not_event_file(tmp_path, content, fix):
    (tmp_path / "events.out.tfevents.1").write_bytes(content)
    assert problems(tmp_path) == ["not-event-file"]
    assert fix in only(tmp_path, "not-event-file").fix


@pytest.mark.parametrize("code", ["truncated", "corrupt"])
def test_damage_is_named_by_file_and_offset(tmp_path, code):
    offset = write_events(tmp_path, scalars("loss", FALLING[:3])).stat().st_size
    file = write_events(tmp_path, scalars("loss", FALLING))
    data = file.read_bytes()
    file.write_bytes(data[:-5] if code == "truncated" else data[:-5] + b"?" + data[-4:])
    assert problems(tmp_path) == [code]
    assert only(tmp_path, code).message.startswith(f"{file.name}, at byte {offset}:")
    assert "3 good points" in only(tmp_path, code).message


def test_a_growing_file_is_no_problem(tmp_path):
    file, done = write_events(tmp_path, scalars("loss", FALLING)), threading.Event()

    def write_slowly():
        for byte in record(bytes(100_000)):
            with file.open("ab") as stream:
                stream.write(bytes([byte]))
            if done.wait(0.01):
                return

    writer = threading.Thread(target=write_slowly)
    size = file.stat().st_size
    writer.start()
    while file.stat().st_size == size:
        pass
    try:
        assert only(tmp_path, "truncated").severity == "note"
    finally:
        done.set()
        writer.join()


def test_empty_run(tmp_path):
    write_events(tmp_path / "test")
    assert problems(tmp_path) == ["empty-run"]
    write_events(tmp_path / "train", scalars("loss", FALLING))
    assert only(tmp_path, "empty-run").run == "test"
    assert problems(tmp_path) == ["empty-run"]


def test_runs_that_are_empty_on_purpose(tmp_path):
    write_events(tmp_path)  # as add_scalars() leaves it
    write_events(tmp_path / "train", scalars("loss", FALLING))
    write_events(tmp_path / "embedding").with_name("projector_config.pbtxt").touch()
    write_events(tmp_path / "test", restart(1))
    write_manifest(tmp_path, finished=True)
    assert problems(tmp_path) == []


@pytest.mark.parametrize("again", [[0, 1], [2, 3, 4]], ids=["reused", "older checkpoint"])
def test_steps_go_back(tmp_path, again, snapshot):
    write_events(tmp_path, text("notes", "a", 3), scalars("loss", FALLING))
    write_events(tmp_path, text("notes", "a", 0), scalars("loss", again, again), time=LATER)
    finding = only(tmp_path, "steps-go-back")
    assert problems(tmp_path) == ["steps-go-back"]
    assert finding.tag == "loss"
    assert finding.message == snapshot


def test_a_step_that_restarts_with_each_epoch(tmp_path, snapshot):
    write_events(tmp_path, scalars("x", range(9), [0, 1, 2] * 3))
    assert problems(tmp_path) == ["steps-go-back"]
    assert only(tmp_path, "steps-go-back").message == snapshot


def test_a_rerun_of_a_single_step(tmp_path):
    for time in (START_TIME, LATER):
        write_events(tmp_path, scalar("x", 1, 0), time=time)
    assert problems(tmp_path) == ["steps-go-back"]


@pytest.mark.parametrize(
    "first, step, expected",
    [
        ([restart(0)], 2, []),
        ([restart(0)], 0, ["steps-go-back"]),  # a new run, not a resume
        ([], 2, ["steps-go-back"]),  # the Python loader ignores a run's first restart
    ],
)
def test_an_announced_resume(tmp_path, first, step, expected):
    write_events(tmp_path, first, scalars("x", range(4)))
    write_events(tmp_path, restart(step), scalars("x", range(step, 6), range(step, 6)), time=LATER)
    assert problems(tmp_path) == expected


def test_a_resume_after_a_kill_is_healthy(tmp_path):
    file = write_events(tmp_path, restart(0), scalars("x", range(5)))
    file.write_bytes(file.read_bytes()[:-9])
    write_events(tmp_path, restart(3), scalars("x", [3, 4, 5], [3, 4, 5]), time=LATER)
    assert problems(tmp_path) == []


@pytest.mark.parametrize("steps", [[0] * 6, [0, 0, 0, 1, 1, 1]])
def test_stuck_step(tmp_path, steps, snapshot):
    write_events(tmp_path, scalars("x", range(6), steps))
    assert problems(tmp_path) == ["stuck-step"]
    assert only(tmp_path, "stuck-step").message == snapshot


def test_repeats_that_frameworks_make_are_healthy(tmp_path):
    kernels = [histogram("kernel/histogram", [(0, 1, 1)], 0)] * 3
    write_events(tmp_path / "keras", scalar("epoch_loss", 1, 0), kernels)
    write_events(tmp_path / "lightning", scalars("hp_metric", [-1, 1, 2], [0] * 3))
    write_events(tmp_path / "lightning", scalars("epoch", [0, 0, 1, 1], [5, 5, 9, 9]), time=LATER)
    for time, steps in ((START_TIME, [1, 2]), (LATER, [2, 3])):
        batches = scalars("batch_loss", [2, 1])
        settings = [text("args", "lr", 0), scalar("parameters", 9, 0), hparams({"lr": 1})]
        write_events(tmp_path / "resumed", settings, scalars("x", steps, steps), time=time)
        write_events(tmp_path / "keras-resumed", batches, scalar("epoch_loss", 1, time), time=time)
    assert problems(tmp_path) == []


def test_concurrent_writers(tmp_path, snapshot):
    write_events(tmp_path / "a", scalars("x", range(9)))
    write_events(tmp_path / "a", scalars("x", range(9)), time=START_TIME + 2)
    assert problems(tmp_path / "a") == ["concurrent-writers", "steps-go-back"]
    assert only(tmp_path / "a", "steps-go-back").message == snapshot
    write_events(tmp_path / "b", scalars("x", range(9)))
    write_events(tmp_path / "b", scalars("y", range(9)), time=START_TIME + 2)
    assert only(tmp_path / "b", "concurrent-writers").severity == "note"


def test_non_finite_names_the_first_step(tmp_path):
    late, early = [1, 1, 1, math.nan], [1, 1, math.inf, math.nan]
    write_events(tmp_path / "a", scalars("x", late), scalars("loss", early, [10, 20, 30, 40]))
    write_events(tmp_path / "b", scalars("x", late), scalars("loss", early))
    edges = enumerate([1, math.nan, math.nan])
    write_events(tmp_path / "c", [histogram("w", [(0, edge, 1)], step) for step, edge in edges])
    found = [(f.tag, f.step) for f in inspect_log(tmp_path).findings if f.code == "non-finite"]
    assert found == [("loss", 30), ("loss", 2), ("w", 1)]


@pytest.mark.parametrize(
    "tag, values, expected",
    [
        ("best_val_loss", [math.inf, 0.9, 0.7], []),
        ("min_loss", [math.inf, math.inf], []),
        ("reward/max", [-math.inf, 3], []),
        ("best_val_loss", [0.9, math.inf], ["non-finite"]),
        ("best_val_loss", [math.nan, 0.9], ["non-finite"]),
        ("loss", [math.inf, 0.9], ["non-finite"]),
        ("minibatch_loss", [math.inf, 0.9], ["non-finite"]),
        ("weights/summaries/max", [math.inf, math.inf], ["non-finite"]),
    ],
)
def test_a_best_so_far_may_start_infinite(tmp_path, tag, values, expected):
    write_events(tmp_path, scalars(tag, values))
    assert problems(tmp_path) == expected


def test_scalars_that_the_default_loader_does_not_draw(tmp_path):
    write_events(tmp_path, tensor("x", "scalars", 0, dtype="DT_DOUBLE", double_val=[1]))
    assert problems(tmp_path) == ["not-shown"]


def test_sampled_gives_the_flag(tmp_path):
    write_events(tmp_path / "a", scalars("x", range(1000)))
    assert "sampled" not in [finding.code for finding in inspect_log(tmp_path).findings]
    write_events(
        tmp_path / "b", scalars("x", range(1001)), [image("i", [[[0]]], i) for i in range(11)]
    )
    assert only(tmp_path, "sampled").fix.endswith("--samples_per_plugin=scalars=1001,images=11")


def test_notes_are_no_problems(tmp_path):
    write_events(tmp_path / "a", hparams({"lr": 1, "units": 2}))
    write_events(tmp_path / "실험", hparams({"lr": 2}), scalar("x", 1, 0))
    write_manifest(tmp_path, finished=False)
    (tmp_path / "a" / "tutor-run.json").write_text("{")
    inspection = inspect_log(tmp_path)
    assert inspection.healthy
    codes = ["bad-manifest", "hparams-differ", "no-graph", "non-ascii-path", "unfinished"]
    assert [finding.code for finding in inspection.findings] == codes
    assert "'units'" in only(tmp_path, "hparams-differ").message


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="../shared/event-logs is absent")
def test_public_logs():
    expected = {
        "keras-profile-empty-rerun": {"steps-go-back"},
        "notevents-lfs-pointer": {"not-event-file"},
        "tf1-truncated": {"steps-go-back", "truncated"},
        "torch-duplicate-steps": {"steps-go-back"},
        "trax-restarts": {"steps-go-back"},
    }
    logs = [path for path in PUBLIC.iterdir() if any(path.rglob("*tfevents*"))]
    assert len(logs) > len(expected)
    assert {log.name: set(found) for log in logs if (found := problems(log))} == expected
