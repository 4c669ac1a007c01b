"""Writes each trial as a training of its own, for TensorBoard and for `compare_runs`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tensorflow as tf
from tensorboard.plugins.hparams import api as hp

from tutor import disk
from tutor.trials.trial import Point


def new_folder(log_dir: Path) -> Path:
    """`log_dir`, or a new folder inside it if it holds something. Nothing is ever replaced."""
    folder, number = log_dir, 1
    with disk.writing_to(log_dir):
        while folder.exists() and any(folder.iterdir()):
            number += 1
            folder = log_dir / f"trials-{number}"
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def write_trial(folder: Path, words: str, seed: int, points: list[Point], run: str) -> None:
    """`run` gets the error: "validation", or "train" if it was measured on training rows."""
    top = folder / re.sub(r"[^\w.]+", "-", words) / f"seed-{seed}"
    with _writing(top):
        hp.hparams({"change": words, "seed": seed}, trial_id=f"{words}, seed {seed}")
    with _writing(top / "train"):
        for point in points:
            tf.summary.scalar("loss", point.loss, point.step)
            if run == "train":
                tf.summary.scalar("error", point.score.error, point.step)
    if run == "validation":
        with _writing(top / run):
            for point in points:
                tf.summary.scalar("error", point.score.error, point.step)


@contextmanager
def _writing(run: Path) -> Iterator[None]:
    try:
        writer = tf.summary.create_file_writer(str(run))
        with writer.as_default(), tf.summary.record_if(True):
            yield
        writer.close()
    except tf.errors.OpError as error:
        raise disk.cannot_write(run, error, disk.CHOOSE_PLACE) from None
