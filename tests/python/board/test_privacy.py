"""Another account on the same computer looks for a way into a board."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from boards import eventually, listening, servers, tags
from event_files import scalars, write_events

pytestmark = pytest.mark.slow
NOBODY = 65534
# It loads its modules first, as this Python may lie in a folder that is closed to it.
OTHER_ACCOUNT = f"""
import contextlib, email.generator, encodings.idna, glob, http.client, json, os, sys
folder, pids, ports, paths = json.loads(sys.argv[1])
os.setgroups([]); os.setgid({NOBODY}); os.setuid({NOBODY})

files = glob.glob(folder + "/**", recursive=True, include_hidden=True)
for pid in pids:
    files += [f"/proc/{{pid}}/cmdline", f"/proc/{{pid}}/environ", *glob.glob(f"/proc/{{pid}}/fd/*")]
seen = list(files)
for file in files:
    with contextlib.suppress(OSError), open(file, errors="replace") as stream:
        seen.append(stream.read())
for port in ports:
    for path in paths:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
        connection.request("GET", path)
        answer = connection.getresponse()
        seen += [str(answer.headers), answer.read().decode(errors="replace")]
print(json.dumps(seen))
"""


@pytest.fixture
def shared_folder():
    """Open to all, as /tmp is. pytest's own folders are closed."""
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        (pytest.fail if os.getenv("CI") else pytest.skip)("only root can become another account")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.mark.parametrize("kind", ["folder", "zip"])
def test_another_account_finds_neither_the_secret_nor_the_log(shared_folder, kind):
    log = shared_folder / "closed" / "logs"
    write_events(log / "train", scalars("private_loss", [3, 2, 1]))
    log.parent.chmod(0o700)
    shown = shutil.make_archive(log, "zip", log) if kind == "zip" else log
    command = [sys.executable, "-m", "tutor", "board", shown]
    env = os.environ | {"TMPDIR": str(shared_folder)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as owner:
        try:
            url = owner.stdout.readline().split()[3]
            secret = url.split("/")[3]
            eventually(lambda: tags(url))
            board = servers(owner.pid)
            ports = [address.port for address in listening(board)]

            def seen_by_another_account(*paths):
                asked = [str(shared_folder), [owner.pid, board[0].pid], ports, paths]
                command = [sys.executable, "-c", OTHER_ACCOUNT, json.dumps(asked)]
                return subprocess.check_output(command, text=True)

            route = "/data/plugin/scalars/tags"
            guesses = ["/", route, "/data/environment", f"/{secret[:-1]}{route}", f"/x/..{route}"]
            seen = seen_by_another_account(*guesses)
            assert len(ports) == 1 and len(secret) >= 32
            assert "server.py" in seen  # so it does read the list of processes
            assert secret not in seen and "private_loss" not in seen
            assert "private_loss" in seen_by_another_account(f"/{secret}{route}")
        finally:
            owner.kill()
