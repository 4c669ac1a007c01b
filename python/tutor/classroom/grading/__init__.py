"""Grade a class. docs/grading.md describes what goes in and what comes out."""
