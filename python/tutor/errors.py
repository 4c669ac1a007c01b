"""The one error that users are meant to see."""


class TutorError(Exception):
    """A job could not be done. The message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        """What Jupyter shows in place of a traceback."""
        return [f"TutorError: {self}"]
