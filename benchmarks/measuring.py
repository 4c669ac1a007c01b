"""Times a whole process. It needs Linux or macOS, for os.wait4."""

import os
import subprocess
import sys
import tempfile
import time


def measure(command: list[str]) -> tuple[float, float, str]:
    """Seconds, peak megabytes and the first line of output."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=errors)
        _, raw_status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(raw_status)
        out.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"{command} ended with {process.returncode}:\n{out.read() + errors.read()!r}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        return seconds, peak, out.readline().decode().strip()
