"""`run.py test [PART...]`: the linters and both test suites. docs/architecture.md has the parts."""

import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Three workers keep two cores busy, as a test often waits for a server or a kernel.
PYTEST = ["pytest", "-n3", "--dist=loadgroup", "--no-loadscope-reorder", "--durations=10"]
OLDEST = [sys.executable, "run.py", "--oldest", "exec"]
# What a new version of TensorFlow, Keras or TensorBoard is most likely to break.
ON_OLDEST = [
    "mnist/test_both_demos.py",
    "mnist/test_demo_copy.py",
    "callback",
    "trials",
    "test_decoding.py",
    "board/test_launch.py",
]
OLDEST_FILES = [f"tests/python/{name}" for name in ON_OLDEST]
PARTS = {
    "ruff": [["ruff", "check"], ["ruff", "format", "--check"]],
    "mypy": [["mypy"]],
    "layers": [["lint-imports", "--no-logo"]],
    "actionlint": [["actionlint", *map(str, ROOT.glob(".github/workflows/*.yml"))]],
    "lintr": [["Rscript", "tools/lint.R"]],
    "testthat": [["Rscript", "tools/testthat.R"]],
    "pytest": [[*PYTEST, "-m", "not release"]],
}
RELEASE_PARTS = {
    "long": [[*PYTEST, "-m", "release"]],
    "oldest": [[*OLDEST, *PYTEST, *OLDEST_FILES]],
}
QUICK = [*PARTS["ruff"], *PARTS["layers"], *PARTS["mypy"], [*PYTEST, "-m", "not slow"]]


def main(names: list[str]) -> int:
    parts = PARTS | RELEASE_PARTS | {"quick": QUICK}
    if "release" in names:
        names = [*(name for name in names if name != "release"), *RELEASE_PARTS]
    if set(names) - set(parts):
        print(f"The parts are: {', '.join(parts)}, release.", file=sys.stderr)
        return 2
    failed = []
    for name in names or PARTS:
        start = time.monotonic()
        if any([subprocess.call(command, cwd=ROOT) for command in parts[name]]):  # noqa: C419
            failed.append(name)
        print(f"== {name} took {time.monotonic() - start:.0f} s", flush=True)
    print(f"FAILED: {', '.join(failed)}" if failed else "All parts passed.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
