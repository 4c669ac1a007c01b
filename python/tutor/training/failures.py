"""Says in plain words what a failed disk, memory or worker means."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import tensorflow as tf

from tutor.errors import TutorError

DISK_FAILURE = re.compile(
    "No space left on device|Disk quota exceeded|File too large|Permission denied"
    "|Read-only file system|Input/output error|Could not .* events file"
)


def explain(error: BaseException | None, folder: str, several_workers: bool) -> None:
    """Raises a TutorError for those failures. Any other is a bug, and is left to show as it is."""
    if not isinstance(error, tf.errors.OpError | MemoryError):
        return
    if reason := DISK_FAILURE.search(str(error)):
        raise _cannot_write(folder, reason[0]) from error
    if isinstance(error, tf.errors.ResourceExhaustedError | MemoryError):
        raise TutorError("Memory ran out. Lower --hidden_units or --batch_size.") from error
    if several_workers and not isinstance(error, tf.errors.InvalidArgumentError):
        raise TutorError(
            "Lost contact with another worker: it stopped, or cannot be reached. "
            "Check it and TF_CONFIG's addresses, then start all workers again with --resume."
        ) from error


@contextmanager
def writing_to(folder: str) -> Iterator[None]:
    """For our own writes. An OSError elsewhere in a student's program is not about this folder."""
    try:
        yield
    except OSError as error:
        raise _cannot_write(folder, error.strerror or str(error)) from error


def _cannot_write(folder: str, reason: str) -> TutorError:
    return TutorError(
        f"Cannot write the run to {folder}: {reason}. "
        "Free some disk space, or choose a --summaries_dir that you may write to."
    )
