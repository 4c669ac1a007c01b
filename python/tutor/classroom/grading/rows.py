"""One row for each student: marks joined with the roster, and with each other."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tutor.classroom.grading.marking import Marks, no_marks
from tutor.classroom.grading.roster import Student, identify
from tutor.classroom.grading.submissions import Submission
from tutor.classroom.rubric.check import listing
from tutor.classroom.rubric.reading import Rubric
from tutor.text import count, printable

MOST_PROBLEMS = 5


@dataclass
class Row:
    student: str
    id: str
    files: list[str]  # empty for someone who handed in nothing
    marks: Marks
    points: dict[str, float] = field(default_factory=dict)  # by exercise
    notes: list[str] = field(default_factory=list)  # for the instructor, not the feedback page

    @property
    def score(self) -> float:
        return round(sum(self.points.values()), 6)

    @property
    def own_problems(self) -> list[str]:
        problems = list(dict.fromkeys(self.marks.problems))
        more = [f"And {len(problems) - MOST_PROBLEMS:,} more."] * (len(problems) > MOST_PROBLEMS)
        return [printable(_shortened(problem)) for problem in problems[:MOST_PROBLEMS] + more]

    @property
    def problem(self) -> str:
        return " ".join([*self.own_problems, *map(printable, self.notes)])


def make_rows(
    rubric: Rubric, marked: list[tuple[Submission, Marks]], roster: list[Student] | None
) -> list[Row]:
    rows = [Row(one.owner.name, one.owner.id, one.names, marks) for one, marks in marked]
    if roster:
        rows += _join_roster(
            rows, [identify(one.owner, roster) for one, _ in marked], roster, rubric
        )
    for row in rows:
        row.student = printable(row.student) or "/"
        for name, exercise in rubric.exercises.items():
            row.points[name] = exercise.points if row.marks.results[name].passed else 0.0
    _tell_apart(rows)
    rows.sort(key=lambda row: (row.student.casefold(), row.student))
    _flag_shared_files(rows)
    return rows


def _join_roster(
    rows: list[Row], matches: list[list[Student]], roster: list[Student], rubric: Rubric
) -> list[Row]:
    """Renames the rows that it can, and returns new ones for those who handed in nothing."""
    claims = Counter(found[0] for found in matches if len(found) == 1)
    for row, found in zip(rows, matches, strict=True):
        if len(found) != 1:
            fits = f"Its name fits {len(found)} students on the roster."
            row.notes.append(fits if found else "Not on the roster.")
        elif claims[found[0]] > 1:
            row.notes.append(f"{claims[found[0]]} submissions fit {found[0].name} on the roster.")
        else:
            row.student, row.id = found[0].name, found[0].id or row.id
    unsure = {student for found in matches for student in found}
    return [
        Row(student.name, student.id, [], no_marks(rubric, _absent(student in unsure)))
        for student in roster
        if student not in claims
    ]


def _absent(unsure: bool) -> str:
    return "No submission could be told to be theirs." if unsure else "Nothing was handed in."


def _tell_apart(rows: list[Row]) -> None:
    names = Counter(row.student for row in rows)
    for number, row in enumerate(rows, 1):
        if names[row.student] > 1:
            row.student += f" ({printable(row.id or next(iter(row.files), str(number)))})"


def _flag_shared_files(rows: list[Row]) -> None:
    holders = defaultdict(list)
    for row in rows:
        for digest in row.marks.fingerprints:
            holders[digest].append(row)
    for row in rows:
        shared = {d: path for d, path in row.marks.fingerprints.items() if len(holders[d]) > 1}
        others = {other.student for d in shared for other in holders[d] if other is not row}
        if shared:
            files, names = count(len(shared), "event file"), listing(sorted(others), 5)
            runs = sorted({"/".join(path.split("/")[-3:-1]) or "." for path in shared.values()})
            row.notes.append(f"Shares {files} with {names} (in {listing(runs, 3)}).")


def _shortened(text: str) -> str:
    return text if len(text) <= 400 else f"{text[:200]} ... {text[-150:]}"
