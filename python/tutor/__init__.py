"""Learn TensorFlow 2 and TensorBoard in Python and R.

The names in `__all__` are the public interface. Each is imported on first use, so that reading
a log never waits for TensorFlow.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_HOMES = {
    "TutorError": "tutor.errors",
    "attempt": "tutor.classroom.student.attempt",
    "build_assignment": "tutor.classroom.author.assign",
    "check_exercise": "tutor.classroom.student.exercise",
    "compare_runs": "tutor.api.ranking_frame",
    "copy_demo": "tutor.classroom.student.demo",
    "copy_lessons": "tutor.classroom.student.handout",
    "doctor": "tutor.checkup",
    "grade_submissions": "tutor.classroom.grading.grade",
    "hand_in": "tutor.classroom.student.hand_in",
    "inspect_log": "tutor.api.inspect",
    "launch_board": "tutor.board.launch",
    "load_tensorflow": "tutor.quiet",
    "open_run": "tutor.training.command",
    "penguins_csv": "tutor.bundled",
    "read_log": "tutor.api.read",
    "run_from_shell": "tutor.training.command",
    "set_locale": "tutor.locales",
    "validate_logs": "tutor.api.validate",
    "write_report": "tutor.api.report",
}

_HOMES_WITH_TENSORFLOW = {
    "as_module": "tutor.training.module",
    "fast_adam": "tutor.training.adam",
    "fast_histogram": "tutor.training.histogram",
    "load_mnist": "tutor.training.batches",
    "nn_layer": "tutor.mnist.model",
    "summaries_callback": "tutor.callback",
    "train_mnist": "tutor.mnist.train",
    "try_fixes": "tutor.trials",
    "variable_summaries": "tutor.summaries",
}

__all__ = sorted(_HOMES | _HOMES_WITH_TENSORFLOW)


def __getattr__(name: str) -> Any:
    if name in _HOMES_WITH_TENSORFLOW:
        import_module("tutor.quiet").load_tensorflow()
        return getattr(import_module(_HOMES_WITH_TENSORFLOW[name]), name)
    if name not in _HOMES:
        raise AttributeError(f"module 'tutor' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
