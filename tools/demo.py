"""`run.py demo [FLAGS]`: trains in Python and in R, then compares the two logs."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from tutor.errors import TutorError
from tutor.training import flags

ROOT = Path(__file__).parent.parent
DEMOS = {
    "Python": [sys.executable, "-m", "tutor.mnist"],
    "R": ["Rscript", str(ROOT / "mnist_summaries.R")],
}


def main(words: list[str]) -> int:
    if "--help" in words or "-h" in words:
        print(flags.usage())
        return 0
    # Here --summaries_dir names the folder that gets both logs.
    parent = flags.parse(words).get("summaries_dir", os.path.join("tmp", "mnist_logs"))
    logs = [os.path.join(parent, language.lower()) for language in DEMOS]
    # Ctrl-C reaches the demo too. Wait while it saves, where subprocess.call would kill it.
    signal.signal(signal.SIGINT, lambda *_: None)
    for (language, command), log in zip(DEMOS.items(), logs, strict=True):
        print(f"== Training in {language}", flush=True)
        if status := subprocess.call([*command, *words, f"--summaries_dir={log}"]):
            return status if status > 0 else 128 - status  # negative: ended by that signal
    print("== Comparing the two logs", flush=True)
    validate = [sys.executable, "-m", "tutor", "validate", "--level=values", "--graph"]
    return subprocess.call([*validate, "--", *logs])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except TutorError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
