"""Lessons and assignments: from one source to notebooks, checked exercises and a hand-in."""
