"""Messages are written about `A` and `B`. At the end, these marks become the two logs' names."""

from dataclasses import replace

from tutor.checks.compare.result import Comparison

# Unicode keeps these two for a program's own use. So a user's tag "A" stays as it is.
A, B = "\ufdd0", "\ufdd1"


def name_sides(result: Comparison, names: tuple[str, str]) -> None:
    marks = {ord(A): names[0], ord(B): names[1]}
    result.differences = [
        replace(d, message=d.message.translate(marks)) for d in result.differences
    ]
    result.causes = [replace(c, message=c.message.translate(marks)) for c in result.causes]
    result.notes = [note.translate(marks) for note in result.notes]
