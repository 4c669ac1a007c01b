"""Grade a class: say who is who, mark each hand-in, and write the table and the pages."""

import codecs
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tutor.arguments import PathLike, one_flag, one_path, one_text
from tutor.classroom.grading.by_hand import HandFile
from tutor.classroom.grading.columns import Chosen
from tutor.classroom.grading.console import Console
from tutor.classroom.grading.corrections import COLUMNS, MatchingFile, matching_lines
from tutor.classroom.grading.gradebook import Gradebook
from tutor.classroom.grading.names import words
from tutor.classroom.grading.outputs import Outputs, Table, title_of
from tutor.classroom.grading.results import check_copies, write_results
from tutor.classroom.grading.roster import read_roster
from tutor.classroom.grading.rows import make_rows
from tutor.classroom.grading.sections import Sections
from tutor.classroom.grading.submissions import find_submissions
from tutor.classroom.grading.tables import CsvReader
from tutor.classroom.grading.workers import mark_all
from tutor.classroom.rubric.reading import Rubric, lesson_number, load_rubric, parse_rubric
from tutor.errors import TutorError
from tutor.text import count, printable

if TYPE_CHECKING:
    import pandas


def grade_submissions(
    submissions: PathLike,
    *,
    lesson: int | None = None,
    rubric: PathLike | None = None,
    roster: PathLike | None = None,
    output: PathLike = "grades.csv",
    gradebook: PathLike | None = None,
    assignment: str | None = None,
    columns: Chosen | None = None,
    encoding: str | None = None,
    attempt: Literal["best", "latest"] = "best",
    match_only: bool = False,
    force: bool = False,
) -> "pandas.DataFrame":
    """Grade a class by a `lesson`'s rubric or by your own `rubric` file, and return the grades.

    `submissions` is a folder or zip with the hand-ins, and `roster` a CSV of the class. It first
    shows who is who; `match_only` stops there, and returns that table. Beside the CSV `output`
    it writes the matching file, a class page and a feedback page for each student. No student's
    code is run, and no submission is changed.

    `gradebook` is Canvas's export or Moodle's worksheet, of which it fills in a copy, and
    `assignment` the title of Canvas's column. `columns` names the roster's columns, as in
    `{"name": ["First", "Last"], "id": "Number"}`. `encoding` is that of any of your files that
    is not Unicode. `attempt` says which of a student's attempts counts. `force` replaces other
    files at the outputs' names.
    """
    options = GradeOptions(**locals())
    import pandas

    return pandas.DataFrame(grade(options, Console())[0])


@dataclass
class GradeOptions:
    submissions: PathLike
    lesson: int | str | None = None
    rubric: PathLike | None = None
    roster: PathLike | None = None
    output: PathLike = "grades.csv"
    gradebook: PathLike | None = None
    assignment: str | None = None
    columns: Chosen | None = None
    encoding: str | None = None
    attempt: str = "best"
    match_only: bool = False
    force: bool = False

    def __post_init__(self) -> None:
        if (self.lesson is None) == (self.rubric is None):
            raise TutorError("Name either a lesson or a rubric file of your own, and not both.")
        if self.attempt not in ("best", "latest"):
            raise TutorError(printable(f"attempt must be best or latest, not {self.attempt!r}."))
        if self.assignment is not None and self.gradebook is None:
            raise TutorError("The assignment is a column of a gradebook. Name the gradebook too.")
        if self.columns is not None and (self.roster is None or not isinstance(self.columns, dict)):
            raise TutorError("columns must give headers by role, and needs a roster that has them.")
        self.match_only = one_flag(self.match_only, "match_only")
        if self.assignment is not None:
            self.assignment = one_text(self.assignment, "assignment")
        if self.encoding is not None:
            try:
                codecs.lookup(one_text(self.encoding, "encoding"))
            except LookupError:
                wrong = printable(f"There is no encoding '{self.encoding}'.")
                raise TutorError(f"{wrong} Name one such as cp1250, cp1251 or cp949.") from None

    def files(self) -> dict[str, Path]:
        given = {name: getattr(self, name) for name in ("rubric", "roster", "gradebook")}
        return {name: one_path(path, name) for name, path in given.items() if path is not None}


def grade(options: GradeOptions, console: Console) -> tuple[Table, bool]:
    """The table, and whether nothing in it needs the instructor."""
    source, files = one_path(options.submissions, "submissions"), options.files()
    reader = CsvReader(options.encoding, console.say)
    outputs = Outputs(options.output, list(files.values()), options.force)
    rubric = _rubric(options.lesson, files.get("rubric"), reader)
    outputs.check(rubric)
    titles = [title_of(rubric), Path(rubric.file).stem]
    if options.lesson is not None:
        titles[1] = f"Lesson {lesson_number(options.lesson)}"
    roster = read_roster(files["roster"], reader, options.columns) if "roster" in files else None
    book = None
    if "gradebook" in files:
        book = Gradebook(files["gradebook"], reader, titles, options.assignment)
        roster = book.joined_with(roster)
        check_copies(book, outputs)

    filler = {word for word in words(titles[1]) if word.isalpha() and len(word) > 1}
    folders = {exercise.folder.partition("/")[0] for exercise in rubric.exercises.values()}
    matching = MatchingFile(outputs.matching, reader)
    sections = Sections(roster, matching.corrections, filler)
    found = find_submissions(source, folders, sections, [outputs.feedback, outputs.class_page])
    outputs.refuse_inside(a.file for one in found for a in one.addresses if not a.inside)
    matches, roster = matching.match(found, roster, filler)
    hand_file = HandFile(outputs.by_hand, rubric, reader)
    hand_file.read(roster)
    console.say(*matching_lines(matches, roster))
    records = matching.write(matches, console.say)
    questions = sum(bool(match.question) for match in matches)
    task = f"To answer the {count(questions, 'question')}" if questions else "To correct this"
    console.say(f"{task}, edit the column student in {outputs.matching}, and grade again.", "")
    if options.match_only:
        return {column: [record[column] for record in records] for column in COLUMNS}, not questions

    # A mark stays with its student, so nobody is offered for marking on another's work.
    present = {student for match in matches if not match.maybe for student in match.students}
    hand_file.write([student for student in roster.students if student in present])
    marked, latest = [match for match in matches if match.is_marked], options.attempt == "latest"
    with console.progress(len(marked)) as advance:
        marks = mark_all(rubric, [m.submission.addresses for m in marked], latest, advance)
    attempts = list(zip(marked, marks, strict=True))
    rows = make_rows(rubric, roster, attempts, hand_file.marks, latest)
    table, is_well = write_results(rubric, rows, book, outputs, console)
    return table, is_well and not any(record["points"] for record in hand_file.unused)


def _rubric(lesson: int | str | None, file: Path | None, reader: CsvReader) -> Rubric:
    if file is None:
        return load_rubric(lesson, None)
    rubric = parse_rubric(reader.text(file, "rubric"), str(file))
    rubric.require_whole()
    return rubric
