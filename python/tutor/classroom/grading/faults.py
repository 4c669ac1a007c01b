"""Tell a fault of the grader's own machine from a fault of a student's file."""

import errno
import tempfile

from tutor.errors import TutorError
from tutor.text import printable

_OF_THE_MACHINE = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM),
}


class MachineError(TutorError):
    """No student may lose points for it, so grading stops."""

    @classmethod
    def about(cls, reason: object) -> "MachineError":
        return cls(
            printable(f"Grading stopped, because of a fault of this computer: {reason}. ")
            + "No grades were changed. If the temporary folder is full, free some space in "
            + printable(f"{tempfile.tempdir or 'it'}, or set TMPDIR to another folder.")
        )


def blame_machine(error: BaseException | None) -> None:
    """Raises MachineError if the machine caused `error`, or the error behind it."""
    while error is not None:
        if isinstance(error, MachineError):
            raise error
        if isinstance(error, OSError) and error.errno in _OF_THE_MACHINE:
            raise MachineError.about(error.strerror) from None
        error = error.__context__
