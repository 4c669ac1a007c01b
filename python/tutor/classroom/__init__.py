"""Lessons, exercise checks and grading."""
