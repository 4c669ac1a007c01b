"""Each command that writes says so when the disk is full, and gives no other advice."""

import errno
import os
import subprocess
import sys

import pytest

from demos import posix_only
from event_files import scalars, write_events
from full_disk import run_without_room
from tutor import TutorError
from tutor.disk import FREE_SPACE
from tutor.views.files import replacing

WRITERS = [
    "write_report('logs', 'report.html')",
    "copy_lessons('course')",
    "copy_demo('demo')",
    "hand_in(1)",
    "build_assignment('cnn.md', 'week', example=True, run=False)",
    "launch_board('logs.zip')",
]


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("most_bytes", [0, 50], ids=["no temporary folder", "nearly full"])
def test_the_public_functions(tmp_path, most_bytes):
    write_events(tmp_path / "logs/1.1", scalars("loss", [3, 2, 1]))
    code = "import shutil; shutil.make_archive('logs', 'zip', 'logs'); fill_disk()"
    for call in WRITERS:
        code += f"\ntry: tutor.{call}\nexcept tutor.TutorError as error: print('Error:', error)"
    said = run_without_room(code, tmp_path, most_bytes)
    errors = [line for line in said.splitlines() if line.startswith("Error:")]
    assert [line.endswith(FREE_SPACE) for line in errors] == [True] * len(WRITERS), said


@pytest.mark.parametrize(
    ("name", "reason", "names_excel"),
    [
        ("grades.csv", "No space left on device", False),
        ("grades.csv", "Disk quota exceeded", False),
        ("grades.csv", "Permission denied", True),
        ("report.html", "Permission denied", False),
    ],
)
def test_excel_is_named_only_where_it_can_be_the_cause(tmp_path, name, reason, names_excel):
    (tmp_path / name).write_text("before")
    with pytest.raises(TutorError, match=reason) as error, replacing(tmp_path / name):
        raise OSError(errno.EIO, reason)
    assert ("Excel" in str(error.value)) == names_excel
    assert (tmp_path / name).read_text() == "before"


@pytest.mark.slow
@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
def test_output_that_is_sent_to_a_full_disk(tmp_path):
    write_events(tmp_path, scalars("loss", [3, 2, 1]))
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "tutor", "export", tmp_path]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.endswith(FREE_SPACE + "\n")
