"""Nothing is lost: reruns, other people's files, Ctrl-C, divergence and full disks."""

import json
import os
import signal
import subprocess
import sys
import zipfile

import pytest

import tutor
from demos import (
    COMMANDS,
    SMALL,
    assert_identical,
    finish,
    manifest,
    posix_only,
    snapshot,
    start,
    train,
    words,
)
from event_files import scalars, write_events
from tutor import TutorError
from tutor.logs import load_log
from tutor.training import replaced

pytestmark = pytest.mark.slow


def steps(folder, run="train"):
    return list(load_log(folder).runs[run].series["accuracy/accuracy"].steps)


def test_a_rerun_replaces_only_its_own_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["thesis.txt", "train/cat.png", "checkpoints/step-000001/mine", "test/checkpoint"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(name)
    write_events(tmp_path / "old" / "logs", scalars("loss", [1]))
    mine = snapshot(tmp_path)
    train(".", max_steps=12, checkpoint_every=2)
    train(".", max_steps=3)
    assert mine.items() <= snapshot(tmp_path).items()
    assert steps(tmp_path) == [1, 2, 3]
    assert len(list(tmp_path.glob("checkpoints/*.tutor-*"))) == 1


def test_the_replaced_run_can_be_got_back(tmp_path, capsys):
    log = tmp_path / "log"
    train(log, seed=4, max_steps=11)
    train(log, max_steps=2)  # --resume was forgotten
    (kept,) = log.glob("*.zip")
    assert f"--resume_from {kept}" in capsys.readouterr().out
    assert len(list(log.rglob("*tfevents*"))) == 2  # all that TensorBoard can see
    train(log, resume_from=kept, max_steps=13)
    train(tmp_path / "unbroken", seed=4, max_steps=13)
    assert_identical(log, tmp_path / "unbroken")
    (second,) = set(log.glob("*.zip")) - {kept}  # --resume_from keeps what it replaces, too
    assert steps(second) == [1, 2]

    kept.write_bytes(kept.read_bytes()[:1000])
    with pytest.raises(TutorError, match="cannot be read as a zip.*Give --resume_from"):
        train(log, resume_from=kept)


def test_no_replaced_run_is_ever_deleted(tmp_path, capsys, monkeypatch):
    for max_steps in (9, 2, 3):
        train(tmp_path, max_steps=max_steps)
    assert "free that space" not in capsys.readouterr().out
    monkeypatch.setattr("tutor.training.replaced.LARGE_BYTES", 1000)
    train(tmp_path, max_steps=1)
    assert [steps(kept)[-1] for kept in sorted(tmp_path.glob("*.zip"))] == [9, 2, 3]
    assert "delete the files replaced-*.zip" in capsys.readouterr().out


@pytest.mark.parametrize("flags", [{}, {"resume": True, "learning_rate": 1e30}])
def test_a_run_without_a_checkpoint_is_kept_too(tmp_path, capsys, flags):
    with pytest.raises(TutorError, match="diverged"):
        train(tmp_path, learning_rate=1e30)
    train(tmp_path, max_steps=1, **flags)
    (kept,) = tmp_path.glob("*.zip")
    assert f"Its log is kept in {kept}" in capsys.readouterr().out
    assert steps(kept) == [1, 2]


def test_resume_from_looks_at_a_zip_before_it_unpacks(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "other.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("film", bytes(100_000))
    with pytest.raises(TutorError, match="holds no run"):
        replaced.unpacked(str(tmp_path / "other.zip"), tmp_path / "scratch")
    assert not (tmp_path / "scratch").exists()
    monkeypatch.setattr("tutor.logs.limits.UNZIPPED_BYTES", 50_000)
    with pytest.raises(TutorError, match="past the limit"):
        train(tmp_path / "log", resume_from=tmp_path / "other.zip")


@pytest.fixture(scope="module")
def earlier_run(tmp_path_factory):
    return train(tmp_path_factory.mktemp("earlier")).summaries_dir


@pytest.mark.parametrize(
    "flags",
    [
        {"dropout": 5},
        {"fake_data": False, "data_dir": "none"},
        {"batch_size": 5000},
        {"strategy": "tpu"},
    ],
)
def test_bad_flags_or_data_leave_the_earlier_run(earlier_run, flags, monkeypatch):
    monkeypatch.delenv("TPU_NAME", raising=False)
    before = snapshot(earlier_run)
    with pytest.raises(TutorError):
        train(earlier_run, **flags)
    assert snapshot(earlier_run) == before


@pytest.mark.parametrize("run", [".", "train", "validation"])
def test_other_event_files_get_a_refusal(tmp_path, run):
    theirs = write_events(tmp_path / run, scalars("loss", [1]))
    before = snapshot(tmp_path)
    with pytest.raises(TutorError, match=theirs.name):
        train(tmp_path)
    assert before.items() <= snapshot(tmp_path).items()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[1", "damaged"),
        (json.dumps({"format": "tutor-run", "version": 1, "id": "0" * 8, "step": 0}), "damaged"),
        (json.dumps({"format": "tutor-run", "version": 2}), "Update tutor"),
    ],
)
def test_a_manifest_that_we_cannot_read_is_kept(tmp_path, content, message):
    (tmp_path / "tutor-run.json").write_text(content)
    with pytest.raises(TutorError, match=message):
        train(tmp_path)
    assert (tmp_path / "tutor-run.json").read_text() == content


def test_an_unwritable_folder_is_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TutorError, match="cannot be written: Not a directory.*--summaries_dir"):
        train(tmp_path / "file" / "logs")


@posix_only
@pytest.mark.parametrize("language", COMMANDS)
def test_a_live_run_is_locked_and_readable_and_ctrl_c_ends_it_cleanly(tmp_path, language):
    folder = tmp_path / "내 기록 [1] журнал"
    process = start(language, folder, max_steps=10**6, checkpoint_every=0)
    try:
        assert process.stdout.readline().startswith("step 100/")
        assert steps(folder, "test")[9] == 100
        with pytest.raises(TutorError, match="Another run is writing"):
            train(folder)
    finally:
        process.send_signal(signal.SIGINT)
    out, err = finish(process, status=130)
    last = manifest(folder)["step"]
    assert f"Stopped after step {last}." in out
    assert err.strip() == ""
    assert not manifest(folder)["finished"]
    assert max(steps(folder) + steps(folder, "test")) == last
    train(folder, resume=True, max_steps=last + 3)
    train(tmp_path / "unbroken", max_steps=last + 3)
    assert_identical(folder, tmp_path / "unbroken")


@pytest.mark.parametrize("language", COMMANDS)
def test_a_diverging_run_stops_with_the_step(tmp_path, language):
    _, err = finish(start(language, tmp_path, learning_rate=1e30), status=1)
    assert err.startswith("Error: Training diverged at step 2")
    assert "smaller --learning_rate" in err
    assert steps(tmp_path) == [1, 2]
    assert not manifest(tmp_path)["finished"]


@posix_only
def test_a_disk_that_fills_up_is_a_clear_error_and_can_be_resumed(tmp_path):
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    flags = words(summaries_dir=tmp_path / "full", max_steps=60, checkpoint_every=5, **SMALL)
    result = subprocess.run(
        COMMANDS["python"] + flags, preexec_fn=limit_files, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert result.stderr.endswith("File too large. Free some disk space, and try again.\n"), (
        result.stderr
    )
    assert 0 < manifest(tmp_path / "full")["step"] < 60
    train(tmp_path / "full", resume=True, max_steps=60)
    train(tmp_path / "unbroken", max_steps=60)
    assert_identical(tmp_path / "full", tmp_path / "unbroken")


@posix_only
def test_a_terminal_gets_a_progress_bar(tmp_path):
    import pty
    import termios

    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    flags = words(summaries_dir=tmp_path, max_steps=20, **SMALL)
    subprocess.run(COMMANDS["r"] + flags, stdout=terminal, stderr=terminal, check=True)
    shown = os.read(screen, 65536).decode()
    assert "100%|" in shown
    assert "20/20" in shown
    assert "tutor board" in shown.split("\n")[-2]


def test_only_start_up_notices_are_held_back():
    code = """if True:
        import os
        from tutor.quiet import without_notices
        with without_notices():
            os.write(2, b"I0000 00:00:1.2 64 port.cc:153] oneDNN custom operations are on.\\n")
            os.write(2, b"E0000 00:00:1.2 64 cuda.cc:57] the driver is too old\\n")
    """
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stderr == "E0000 00:00:1.2 64 cuda.cc:57] the driver is too old\n"


@posix_only
def test_tensorflow_loads_in_a_program_without_standard_error():
    code = "import tutor; tutor.load_tensorflow(); print('loaded')"
    command = ["sh", "-c", '"$0" -c "$1" 2>&-', sys.executable, code]
    assert subprocess.check_output(command, text=True) == "loaded\n"


def test_the_public_names_all_exist():
    assert all(callable(getattr(tutor, name)) for name in tutor.__all__)
