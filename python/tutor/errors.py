"""The errors that users are meant to see."""


class TutorError(Exception):
    """A job could not be done. The message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows in place of a traceback."""
        return [f"TutorError: {self}"]


class Diverged(TutorError):
    """Training ran and went wrong, which is exit status 1 rather than 2."""
