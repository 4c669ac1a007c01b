"""`run.py test [PART...]`: the linters and both test suites."""

import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
PARTS = {
    "ruff": [["ruff", "check"], ["ruff", "format", "--check"]],
    "mypy": [["mypy"]],
    "layers": [["lint-imports", "--no-logo"]],
    "lintr": [["Rscript", "tools/lint.R"]],
    "testthat": [["Rscript", "tools/testthat.R"]],
    "pytest": [["pytest", "--numprocesses=2", "--dist=loadgroup", "--durations=10"]],
}


def main(names: list[str]) -> int:
    if set(names) - set(PARTS):
        print(f"The parts are: {', '.join(PARTS)}.", file=sys.stderr)
        return 2
    failed = []
    for name in names or PARTS:
        start = time.monotonic()
        if any([subprocess.call(command, cwd=ROOT) for command in PARTS[name]]):  # noqa: C419
            failed.append(name)
        print(f"== {name} took {time.monotonic() - start:.0f} s", flush=True)
    print(f"FAILED: {', '.join(failed)}" if failed else "All parts passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
