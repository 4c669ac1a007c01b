"""Runs a program whose files cannot grow, as on a full disk."""

import subprocess
import sys


def run_without_room(code, folder, most_bytes):
    """`code` calls fill_disk() when the time has come. Gives all that it printed."""
    start = f"""if True:
        import resource, tutor
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, ({most_bytes}, {most_bytes}))
    """
    command = [sys.executable, "-c", f"{start.rstrip()}\n{code}"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, cwd=folder, text=True, **pipes).stdout
