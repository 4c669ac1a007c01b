"""Where the time of the default demo goes: python3 run.py exec python benchmarks/parts.py"""

import io
import tempfile
import time
from collections import defaultdict
from contextlib import redirect_stdout
from typing import Any

from tutor.training.command import prepare

seconds: dict[str, float] = defaultdict(float)
last = time.perf_counter()


def lap(part: str) -> None:
    """The time since the last lap belongs to this part."""
    global last
    now = time.perf_counter()
    seconds[part] += now - last
    last = now


def ends_a_part(owner: type, method: str, part: Any) -> None:
    """`part` is a name, or a function that gives one for the method's arguments."""
    original = getattr(owner, method)

    def timed(self: object, *arguments: Any) -> Any:
        result = original(self, *arguments)
        lap(part(*arguments) if callable(part) else part)
        return result

    setattr(owner, method, timed)


def kind_of_step(step: int, _loss: object) -> str:
    if step in (1, 10):
        return "tracing and compiling, with the first step of each kind"
    return "training steps" if step % 10 else "test steps"


def main() -> None:
    prepare([])
    import tutor
    from tutor.training.batches import Batches
    from tutor.training.run import TrainingRun

    lap("loading TensorFlow")
    ends_a_part(TrainingRun, "__init__", "reading and checking MNIST")
    ends_a_part(TrainingRun, "start", kind_of_step(1, None))
    ends_a_part(Batches, "batch", "making batches")
    ends_a_part(TrainingRun, "log_timings", "timing nodes for the Graphs tab")
    ends_a_part(TrainingRun, "end_step", kind_of_step)
    ends_a_part(TrainingRun, "keep_checkpoint", "checkpoints")
    with tempfile.TemporaryDirectory() as log, redirect_stdout(io.StringIO()):
        tutor.train_mnist(summaries_dir=log)
    print("| part | seconds | share |\n|---|---|---|")
    for part, spent in sorted(seconds.items(), key=lambda item: -item[1]):
        print(f"| {part} | {spent:.1f} | {spent / sum(seconds.values()):.0%} |")


if __name__ == "__main__":
    main()
