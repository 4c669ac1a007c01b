"""The validator's speed beside two other readers, and its memory on large logs.

    python3 run.py exec python benchmarks/validate.py speed [A B]
    python3 run.py exec python benchmarks/validate.py memory [--megabytes 1000]

Every figure is for a whole process.
"""

import argparse
import shutil
import statistics
import struct
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event

from measuring import measure
from tutor.logs.records import masked_crc

# Each only loads the two logs, unsampled, and prints how many values it got. Neither compares.
READERS = {
    "tbparse": """
import sys
from tbparse import SummaryReader
print(sum(len(SummaryReader(log, event_types={"tensors"}).tensors) for log in sys.argv[1:]))
""",
    "event accumulator": """
import sys
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
runs = [f"{log}/{run}" for log in sys.argv[1:] for run in ("train", "test")]
loaded = [EventAccumulator(run, size_guidance={"tensors": 0}).Reload() for run in runs]
print(sum(len(run.Tensors(tag)) for run in loaded for tag in run.Tags()["tensors"]))
""",
}
VALIDATE = [sys.executable, "-m", "tutor", "validate"]


def speed(logs: list[str], repeats: int, scratch: Path) -> None:
    if not logs:
        logs = [str(scratch / name) for name in "ab"]
        for log in logs:
            measure([sys.executable, "-m", "tutor.mnist", "--summaries_dir", log])
    commands = {"tutor validate": [*VALIDATE, *logs, "--level", "values"]}
    commands |= {name: [sys.executable, "-c", code, *logs] for name, code in READERS.items()}
    rounds = [{name: measure(argv) for name, argv in commands.items()} for _ in range(repeats)]
    medians = {name: statistics.median(each[name][0] for each in rounds) for name in commands}
    print(f"| program | seconds (median of {repeats}) | times as long | peak MB | said |")
    print("|---|---|---|---|---|")
    for name, seconds in medians.items():
        _, peak, said = rounds[-1][name]
        ratio = seconds / medians["tutor validate"]
        print(f"| {name} | {seconds:.2f} | {ratio:.1f} | {peak:.0f} | {said} |")


def small_events() -> Iterator[Event]:
    """One scalar in each, under one tag: the most points that a series can have for its size."""
    event = Event(wall_time=1.0)
    value = event.summary.value.add(tag="loss")
    for step in count():
        event.step, value.simple_value = step, step % 1000
        yield event


def large_events() -> Iterator[Event]:
    event = Event(wall_time=1.0)
    tensor = event.summary.value.add(tag="weights").tensor
    tensor.dtype, tensor.tensor_content = 4, bytes(50_000_000)  # 4 is uint8
    tensor.tensor_shape.dim.add(size=50_000_000)
    for step in count():
        event.step = step
        yield event


SHAPES = {"many small": small_events, "few of 50 MB": large_events}


def write_log(folder: Path, shape: str, megabytes: int) -> None:
    folder.mkdir()
    with open(folder / "events.out.tfevents.1.host", "wb") as file:
        for event in SHAPES[shape]():
            payload = event.SerializeToString()
            length = struct.pack("<Q", len(payload))
            file.write(length + struct.pack("<I", masked_crc(length)))
            file.write(payload + struct.pack("<I", masked_crc(payload)))
            if file.tell() >= megabytes * 1e6:
                return


def memory(megabytes: int, scratch: Path) -> None:
    print(
        f"| two logs of {megabytes} MB | level | seconds | peak MB | said |\n|---|---|---|---|---|"
    )
    a, b = scratch / "a", scratch / "b"
    for shape in SHAPES:
        with ProcessPoolExecutor(1) as pool:  # a child inherits its parent's peak, so keep it low
            pool.submit(write_log, a, shape, megabytes).result()
        shutil.copytree(a, b)
        for level in ("tags", "steps", "values"):
            seconds, peak, said = measure([*VALIDATE, str(a), str(b), "--level", level])
            print(
                f"| records: {shape} | {level} | {seconds:.1f} | {peak:.0f} | {said} |", flush=True
            )
        shutil.rmtree(a)
        shutil.rmtree(b)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["speed", "memory"])
    parser.add_argument("logs", nargs="*", help="two logs of the demo; by default it is run twice")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--megabytes", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.what == "speed":
            speed(args.logs, args.repeats, Path(scratch))
        else:
            memory(args.megabytes, Path(scratch))


if __name__ == "__main__":
    main()
