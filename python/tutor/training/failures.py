"""Says in plain words what a failed disk, memory or worker means."""

from contextlib import AbstractContextManager

import tensorflow as tf

from tutor import disk
from tutor.errors import TutorError

_FIX = "Choose a --summaries_dir that you may write to."


def explain(error: BaseException | None, folder: str, several_workers: bool) -> None:
    """Raises a TutorError for those failures. Any other is a bug, and is left to show as it is."""
    if not isinstance(error, tf.errors.OpError | MemoryError):
        return
    if disk.disk_fault(error):
        raise disk.cannot_write(folder, error, _FIX) from error
    if isinstance(error, tf.errors.ResourceExhaustedError | MemoryError):
        raise TutorError("Memory ran out. Lower --hidden_units or --batch_size.") from error
    if several_workers and not isinstance(error, tf.errors.InvalidArgumentError):
        raise TutorError(
            "Lost contact with another worker: it stopped, or cannot be reached. "
            "Check it and TF_CONFIG's addresses, then start all workers again with --resume."
        ) from error


def writing_to(folder: str) -> AbstractContextManager[None]:
    """For our own writes. An OSError elsewhere in a student's program is not about this folder."""
    return disk.writing_to(folder, _FIX)
