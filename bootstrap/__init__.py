"""The set-up behind run.py. It runs on whichever Python 3.9 or newer a laptop has."""


class SetupError(Exception):
    """Its message names the cause and the fix."""
