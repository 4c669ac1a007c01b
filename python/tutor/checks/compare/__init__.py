"""Compare two logs, A and B, and say where and why they differ."""

from tutor.checks.compare.logs import compare_logs
from tutor.checks.compare.options import LEVELS, Options
from tutor.checks.compare.result import Cause, Comparison, Difference

__all__ = ["LEVELS", "Cause", "Comparison", "Difference", "Options", "compare_logs"]
