"""Settles what a run will do, and refuses a bad one, before any log is touched."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import tensorflow as tf

from tutor.errors import TutorError
from tutor.training import checkpoints, replaced
from tutor.training.data import Digits, fake_digits, read_digits
from tutor.training.flags import Flags, inherit
from tutor.training.folder import RunFolder
from tutor.training.progress import say


@dataclass
class Plan:
    flags: Flags
    digits: Digits
    saved: checkpoints.Saved | None = None  # the checkpoint to restore
    step: int = 0  # the steps that are already done
    accuracy: float | None = None
    model: dict[str, Any] | None = None  # its outline, once it has been traced

    def state(self) -> dict[str, Any]:
        """What a checkpoint stores, and what the chief tells the other workers."""
        data_dir = self.flags.data_dir and os.path.abspath(self.flags.data_dir)
        return {
            "flags": asdict(self.flags) | {"data_dir": data_dir},
            "data_checksum": self.digits.checksum,
            "step": self.step,
            "accuracy": self.accuracy,
            "model": self.model,
        }


def plan_run(given: dict[str, Any], folder: RunFolder, scratch: Path) -> Plan:
    """Claims `folder` only once the flags and data are good, unless it is needed to settle them."""
    if given.get("resume"):
        folder.claim()
        return _resume(given, folder)
    if given.get("resume_from"):
        source = RunFolder(replaced.unpacked(given["resume_from"], scratch))
        if not source.manifest.get("step"):
            raise TutorError(
                f"{given['resume_from']} holds no checkpoint. Give --resume_from the "
                "--summaries_dir of an earlier run: the folder with tutor-run.json."
            )
        if folder.path.resolve().is_relative_to(source.path.resolve()):
            raise TutorError(
                f"--summaries_dir must lie outside {source.path}, which --resume_from leaves as it "
                "is. Choose another, or use --resume to go on in place."
            )
        plan = _resume(given, source)
    else:
        plan = _fresh(given)
    folder.claim()
    return plan


def follow_chief(given: dict[str, Any], state: dict[str, Any]) -> Plan:
    if given.get("max_steps", state["flags"]["max_steps"]) != state["flags"]["max_steps"]:
        raise TutorError("--max_steps differs from the chief's. Give all workers the same flags.")
    return _continue(given, state, "the chief worker")


def check_batch(flags: Flags, strategy: tf.distribute.Strategy) -> None:
    replicas = strategy.num_replicas_in_sync
    if flags.batch_size < replicas or (flags.strategy == "tpu" and flags.batch_size % replicas):
        raise TutorError(
            f"A batch of {flags.batch_size} cannot be shared among {replicas} replicas. "
            f"Make --batch_size a multiple of {replicas}."
        )


def _fresh(given: dict[str, Any]) -> Plan:
    flags = Flags(**given)
    digits = fake_digits() if flags.fake_data else read_digits(flags.data_dir)
    if flags.batch_size > len(digits.train_labels):
        raise TutorError(
            f"--batch_size is {flags.batch_size:,}, but there are only "
            f"{len(digits.train_labels):,} training images. Lower it."
        )
    return Plan(flags, digits)


def _resume(given: dict[str, Any], source: RunFolder) -> Plan:
    saved, problems = checkpoints.newest(source)
    if saved is None:
        if source.manifest:
            given = inherit(given, source.manifest["flags"], f"the run in {source.path}")
        say(f"There is no checkpoint in {source.path} yet, so the run starts at step 1.")
        return _fresh(given)
    given = {"max_steps": source.manifest["flags"]["max_steps"]} | given  # it may have been raised
    plan = _continue(given, saved.state, f"the checkpoint in {source.path}")
    if plan.flags.max_steps < plan.step:
        raise TutorError(
            f"--max_steps is {plan.flags.max_steps}, but the checkpoint is already at step "
            f"{plan.step}. Raise --max_steps."
        )
    plan.saved = saved
    if problems:
        say(" ".join([*problems, "Falling back to an earlier checkpoint."]))
    return plan


def _continue(given: dict[str, Any], state: dict[str, Any], source: str) -> Plan:
    plan = _fresh(inherit(given, state["flags"], source))
    if plan.digits.checksum != state["data_checksum"]:
        here, there = plan.flags.data_dir, state["flags"]["data_dir"]
        raise TutorError(
            f"The data in {here or 'the bundled MNIST'} is not the data of {source}, "
            f"which came from {there or 'the bundled MNIST'}. "
            "Point --data_dir at the same data."
        )
    plan.step, plan.accuracy = state["step"], state["accuracy"]
    return plan
