"""`tutor runs` beside `tutor inspect`, on a search of many trainings. The aim is 1.5 times.

python3 run.py exec python benchmarks/runs.py --trainings 500

Keras and summaries_callback write one real training. The others are copies of it, each with its
own hyperparameters.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

import tutor


def write_search(log: Path, trainings: int) -> None:
    tutor.load_tensorflow()
    import tensorflow as tf
    from tensorboard.plugins.hparams import api as hp

    tf.keras.utils.set_random_seed(0)
    x = np.random.default_rng(0).normal(size=(500, 8))
    y = (x[:, 0] + x[:, 1] > 0).astype(int)
    layers = [tf.keras.layers.Dense(16, "relu"), tf.keras.layers.Dense(2, "softmax")]
    model = tf.keras.Sequential([tf.keras.Input([8]), *layers])
    model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
    first = log.with_name("first")
    callback = tutor.summaries_callback(first, (x, y))
    model.fit(x, y, epochs=20, validation_split=0.2, callbacks=[callback], verbose=0)
    for number in range(trainings):
        folder = shutil.copytree(first, log / str(number))
        writer = tf.summary.create_file_writer(str(folder))
        with writer.as_default():
            hp.hparams({"choice": number // 5, "seed": number % 5})
        writer.close()


def seconds(command: str, log: Path) -> float:
    start = time.perf_counter()
    result = subprocess.run([sys.executable, "-m", "tutor", command, log], capture_output=True)
    if result.returncode > 1 or result.stderr:  # inspect gives 1 for a finding
        sys.exit(result.stderr.decode())
    return time.perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trainings", type=int, default=500)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "search")
        write_search(log, args.trainings)
        rounds = [(seconds("inspect", log), seconds("runs", log)) for _ in range(args.repeats)]
    inspect, runs = (median(column) for column in zip(*rounds, strict=True))
    print(f"inspect {inspect:.2f} s, runs {runs:.2f} s: {runs / inspect:.2f} times")
