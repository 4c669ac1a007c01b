"""The speed of validate and inspect beside other readers, and the memory on large logs.

    python3 run.py exec python benchmarks/validate.py speed [A B]
    python3 run.py exec python benchmarks/validate.py inspect [--scalars 1000000]
    python3 run.py exec python benchmarks/validate.py memory [--megabytes 1000]

Every figure is for a whole process.
"""

import argparse
import os
import shutil
import statistics
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count, islice, product
from pathlib import Path

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard_data_server import server_binary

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


def write_events(folder: Path, events: Iterable[Event], most_bytes: float = float("inf")) -> None:
    folder.mkdir()
    with open(folder / "events.out.tfevents.1.host", "wb") as file:
        for event in events:
            payload = event.SerializeToString()
            length = struct.pack("<Q", len(payload))
            file.write(length + struct.pack("<I", masked_crc(length)))
            file.write(payload + struct.pack("<I", masked_crc(payload)))
            if file.tell() >= most_bytes:
                return


def write_log(folder: Path, shape: str, megabytes: int) -> None:
    write_events(folder, SHAPES[shape](), megabytes * 1e6)


def training_events(encoding: str, tags: int) -> Iterator[Event]:
    """A falling loss and other scalars, as tf.summary (tensor) or PyTorch (simple_value) writes."""
    yield Event(wall_time=1.7e9, file_version="brain.Event:2")
    event = Event()
    value = event.summary.value.add()
    if encoding == "tensor":
        value.metadata.plugin_data.plugin_name, value.tensor.dtype = "scalars", 1  # float32
        value.tensor.tensor_shape.SetInParent()
    names = ["loss", *(f"metric_{number}" for number in range(1, tags))]
    for step in count():
        event.step, event.wall_time, number = step, 1.7e9 + step / 100, 1000 / (500 + step)
        if encoding == "tensor":
            value.tensor.tensor_content = struct.pack("<f", number)
        else:
            value.simple_value = number
        for value.tag in names:
            yield event


def cost_of(process: "subprocess.Popen[bytes]") -> tuple[float, float]:
    """Waits for its end, and gives its CPU seconds and peak megabytes."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{process.args!r} ended with {process.returncode}.")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return usage.ru_utime + usage.ru_stime, peak


def data_server_cost(log: Path) -> tuple[float, float]:
    """TensorBoard's Rust loader checks both CRCs of each record, and is ended once it has read."""
    flags = ["--checksum", "--reload=once", "--port=0", "--verbose", "--die-after-stdin"]
    server = subprocess.Popen(
        [server_binary(), f"--logdir={log}", *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert server.stdin and server.stderr
    next(line for line in server.stderr if b"Finished load cycle" in line)
    server.stdin.close()
    return cost_of(server)


def inspect(scalars: int, repeats: int, scratch: Path) -> None:
    if not server_binary():
        sys.exit("TensorBoard has no Rust data server for this computer.")
    print(f"| {scalars:,} scalars | tags | inspect, CPU s | data server, CPU s | times | peak MB |")
    print("|---|---|---|---|---|---|")
    log = scratch / "log"
    command = [sys.executable, "-m", "tutor", "inspect", str(log)]
    for encoding, tags in product(("tensor", "simple_value"), (1, 50, 1000)):
        write_events(log, islice(training_events(encoding, tags), scalars + 1))
        rounds = [
            (*cost_of(subprocess.Popen(command, stdout=subprocess.DEVNULL)), *data_server_cost(log))
            for _ in range(repeats)
        ]
        ours, peak, theirs, _ = map(statistics.median, zip(*rounds, strict=True))
        figures = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} | {peak:.0f}"
        print(f"| {encoding} | {tags} | {figures} |", flush=True)
        shutil.rmtree(log)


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
    parser.add_argument("what", choices=["speed", "inspect", "memory"])
    parser.add_argument("logs", nargs="*", help="two logs of the demo; by default it is run twice")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--scalars", type=int, default=1_000_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.what == "speed":
            speed(args.logs, args.repeats, Path(scratch))
        elif args.what == "inspect":
            inspect(args.scalars, args.repeats, Path(scratch))
        else:
            memory(args.megabytes, Path(scratch))


if __name__ == "__main__":
    main()
