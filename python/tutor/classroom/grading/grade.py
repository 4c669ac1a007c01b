"""Grade a class: say who is who, mark each hand-in, and write the table and the pages."""

import codecs
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tutor.arguments import PathLike, one_flag, one_path, one_text
from tutor.classroom.grading.by_hand import HandFile
from tutor.classroom.grading.collect import Collector
from tutor.classroom.grading.combine import combine_class
from tutor.classroom.grading.console import Console
from tutor.classroom.grading.corrections import MatchingFile, matching_lines
from tutor.classroom.grading.export import check_uploads, export
from tutor.classroom.grading.folders import exercise_folders
from tutor.classroom.grading.gradebook import Gradebook
from tutor.classroom.grading.hand_ins import HandIn, Pattern
from tutor.classroom.grading.identify import is_on_roster
from tutor.classroom.grading.mark import Marker
from tutor.classroom.grading.outputs import Outputs, ResultTable, title_of
from tutor.classroom.grading.roster import Chosen, read_roster
from tutor.classroom.grading.students import Roster
from tutor.classroom.grading.tables import ENCODING_FIX, TableReader
from tutor.classroom.grading.workers import mark_all
from tutor.classroom.rubric.reading import Rubric, lesson_number, load_rubric, parse_rubric
from tutor.classroom.user_files import read_text
from tutor.errors import TutorError
from tutor.locales import speaking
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
    pattern: str | None = None,
    encoding: str | None = None,
    attempt: Literal["best", "latest"] = "best",
    match_only: bool = False,
    force: bool = False,
) -> "pandas.DataFrame":
    """Grade a class by a `lesson`'s rubric or by your own `rubric` file, and return the grades.

    `submissions` is a folder or zip with the hand-ins, and `roster` a CSV or .xlsx of the class.
    It first shows who is who; `match_only` stops there, and returns that table. Beside the CSV
    `output` it writes the matching file, a class page and a feedback page for each student. No
    student's code is run, and no submission is changed.

    `gradebook` is Canvas's export or Moodle's worksheet, of which it fills in a copy, and
    `assignment` the title of Canvas's column. `columns` names the roster's columns, as in
    `{"name": ["First", "Last"], "id": "Number"}`. `pattern` reads unusual file names, as in
    `"cs101_{id}_*"`. `encoding` is that of any of your files that is not Unicode. `attempt` says
    which of a student's attempts counts. `force` replaces other files at the outputs' names.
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
    pattern: str | None = None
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


@speaking(None)  # the instructor's session may have a locale, and the workers have none
def grade(options: GradeOptions, console: Console) -> tuple[ResultTable, bool]:
    """The table, and whether nothing in it needs the instructor."""
    files, reader = options.files(), TableReader(options.encoding, console.say)
    outputs = Outputs(options.output, list(files.values()), options.force)
    rubric = _rubric(options.lesson, files.get("rubric"), reader)
    outputs.check(rubric)
    roster = read_roster(files["roster"], reader, options.columns) if "roster" in files else None
    book = None
    if "gradebook" in files:
        book = Gradebook(files["gradebook"], reader, _titles(rubric, options), options.assignment)
        roster = book.joined_with(roster, console.say)
        check_uploads(book, outputs)

    matching = MatchingFile(outputs.matching, reader)
    hand_ins = _collect(options, rubric, roster, matching, outputs)
    matches, roster = matching.match(hand_ins, roster)
    console.say(*matching_lines(matches, roster))
    who_is_who = matching.save(matches, console.say)
    questions = sum(bool(match.question) for match in matches)
    task = f"To answer the {count(questions, 'question')}" if questions else "To correct this"
    console.say(f"{task}, edit the column student in {outputs.matching}, and grade again.", "")
    if options.match_only:
        return who_is_who, not questions

    matches = [match for match in matches if not match.is_left_out]
    folders = exercise_folders(rubric, [match.hand_in for match in matches])
    marker = Marker(rubric, folders, is_latest=options.attempt == "latest")
    with console.progress(len(matches)) as advance:
        marks = mark_all(marker, [match.hand_in.address for match in matches], advance)
    grades = combine_class(marker, roster, dict(zip(matches, marks, strict=True)))
    # This file is read only now, so that nothing is lost that was typed during the wait.
    hand_file = HandFile(outputs.by_hand, rubric, roster, reader)
    hand_file.apply(grades, outputs.class_page)
    table, lines, is_well = export(rubric, grades, book, outputs)
    console.say(*hand_file.notes, *lines)
    return table, is_well and not hand_file.has_unused_marks


def _rubric(lesson: int | str | None, file: Path | None, reader: TableReader) -> Rubric:
    if file is None:
        return load_rubric(lesson, None)
    text = read_text(file, "rubric", reader.encoding, reader.say, ENCODING_FIX)
    rubric = parse_rubric(text, str(file))
    rubric.require_whole()
    return rubric


def _titles(rubric: Rubric, options: GradeOptions) -> list[str]:
    """What the assignment may be called in a gradebook."""
    if options.lesson is None:
        return [title_of(rubric), Path(rubric.file).stem]
    return [title_of(rubric), f"Lesson {lesson_number(options.lesson)}"]


def _collect(
    options: GradeOptions,
    rubric: Rubric,
    roster: Roster | None,
    matching: MatchingFile,
    outputs: Outputs,
) -> list[HandIn]:
    pattern = None if options.pattern is None else Pattern(one_text(options.pattern, "pattern"))
    folders = [exercise.built_folder for exercise in rubric.exercises.values()]
    collector = Collector(
        assignment=Path(rubric.file).stem,
        exercise_folders={folder.removeprefix("logs/").partition("/")[0] for folder in folders},
        is_on_roster=partial(is_on_roster, roster=roster),
        pattern=pattern,
        corrected=matching.corrected,
        opened=matching.opened,
        outputs={outputs.feedback.resolve(), outputs.class_page.resolve()},
    )
    hand_ins = collector.collect(one_path(options.submissions, "submissions"))
    outputs.refuse_inside(one.address.file for one in hand_ins if not one.address.inside)
    return hand_ins
