"""Build an instructor's own assignment: the students' edition, the solutions and the autograder."""

import tempfile
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tutor import bundled
from tutor.arguments import PathLike, one_flag, one_path
from tutor.classroom.author.assignment import Assignment, read_assignment
from tutor.classroom.author.built import WITHDRAWN, BuiltFolder
from tutor.classroom.author.gradescope import autograder_zip
from tutor.classroom.author.trial import try_out
from tutor.classroom.author.whole_rubric import recorded_rubric, whole_rubric
from tutor.classroom.lessons.choices import chosen_languages, notebook_text
from tutor.classroom.lessons.colab import checked_address
from tutor.classroom.lessons.source import NAMES
from tutor.classroom.rubric.editions import student_edition
from tutor.classroom.rubric.reading import Rubric
from tutor.disk import explaining_a_full_disk
from tutor.errors import TutorError
from tutor.locales import speaking
from tutor.text import listing, printable
from tutor.views.files import write_if_absent


@explaining_a_full_disk()
@speaking(None)  # its messages quote the checks, and are in English
def build_assignment(
    source: PathLike,
    dir: PathLike,
    *,
    run: bool = True,
    rubric: PathLike | None = None,
    language: str | None = None,
    format: str = "ipynb",
    install_from: str | None = None,
    example: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write `dir/student` and `dir/instructor` from one source, and return the files.

    It first runs the notebooks. Unless the solutions pass every check and the starters do not,
    it raises a TutorError and writes nothing.

    Args:
        source: A Markdown file in the format of the lessons.
        dir: The folder, which is made if need be.
        run: False runs nothing, and so records nothing new of the solutions.
        rubric: The rubric. The default is the source's name with `.yml`.
        language: "python" or "r". The default is each language that the source has.
        format: "ipynb" for Jupyter, or "qmd" for Quarto and RStudio.
        install_from: The address from which a notebook installs tutor when it is on Colab.
        example: First write the worked example to `source`, and its rubric beside it.
        force: Replace files that were changed since the last build.
    """
    path, root = one_path(source, "source"), one_path(dir, "dir")
    run, force = one_flag(run, "run"), one_flag(force, "force")
    wanted = chosen_languages(language, format)
    if one_flag(example, "example"):
        _copy_example(path)
    assignment = read_assignment(path, None if rubric is None else one_path(rubric, "rubric"))
    languages = [each for each in assignment.lesson.languages if each in wanted]
    if not languages:
        raise TutorError(printable(f"{path} has no cells in {NAMES[wanted[0]]}."))
    address = checked_address(install_from, languages)
    inputs = [path, Path(assignment.rubric.file), *assignment.files.values()]
    if any(each.resolve().is_relative_to((root / "student").resolve()) for each in inputs[:2]):
        raise TutorError("The source or its rubric lies in student/, which students get. Move it.")
    folder = BuiltFolder(root, path, inputs, force)
    rubric_path = root / "instructor" / assignment.rubric_name
    whole = (None if run else recorded_rubric(assignment, rubric_path)) or whole_rubric(assignment)
    files = _files(assignment, whole, languages, format, address)
    if run:
        folder.check(files)  # before the wait
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            whole = try_out(assignment, languages, Path(scratch), _say)
        files = _files(assignment, whole, languages, format, address)
    written = folder.write(files)
    if gone := folder.withdraw_renamed():
        _say(f"These have no source any more, and moved to {root / WITHDRAWN}: {listing(gone)}")
    if not run:
        _say("Nothing was run, so the solutions and the starters are unchecked.")
    if _lacks_curves(whole):
        _say("The solutions' curves are not recorded. Build again, with a run, before you grade.")
    if others := folder.others():
        _say(
            f"Students would also get these files, which are not from this build: {listing(others)}"
        )
    _say(f"Give students: {root / 'student'}")
    _say(f"Grade with the rubric: {rubric_path}")
    return written


def build_for_r(write: Callable[[str], object], *paths: str, **options: Any) -> list[Path]:
    """What Python prints would miss R's console in Jupyter."""
    with redirect_stdout(SimpleNamespace(write=write, flush=lambda: None)):
        return build_assignment(*paths, **options)


def _files(
    assignment: Assignment, whole: Rubric, languages: list[str], format: str, address: str | None
) -> dict[str, bytes]:
    name, rubric_name = assignment.lesson.name, assignment.rubric_name
    files = {f"instructor/{rubric_name}": whole.text.encode()}
    if not _lacks_curves(whole):
        files[f"instructor/{name}-gradescope.zip"] = autograder_zip(whole)
    for reader, rubric in (("student", student_edition(whole)), ("instructor", whole.text)):
        for language in languages:
            cells = assignment.cells(language, solutions=reader == "instructor")
            notebook = notebook_text(cells, language, format, address, {rubric_name: rubric})
            own = {each: path.read_bytes() for each, path in assignment.files.items()}
            own |= {f"{name}.{format}": notebook.encode(), rubric_name: rubric.encode()}
            files |= {f"{reader}/{language}/{each}": data for each, data in own.items()}
    return files


def _lacks_curves(rubric: Rubric) -> bool:
    return any(check.lacks_curves for each in rubric.exercises.values() for check in each.checks)


def _copy_example(source: Path) -> None:
    copies = {source: "cnn.md", source.with_suffix(".yml"): "cnn.yml"}
    texts = {path: (bundled.EXAMPLES / name).read_text("utf-8") for path, name in copies.items()}
    for path, text in texts.items():
        if len(texts) < 2 or (path.exists() and path.read_bytes() != text.encode()):
            raise TutorError(printable(f"{path} is in use. Give the example a new name, in .md."))
    for path, text in texts.items():
        write_if_absent(path, text)
    _say(f"The example is in {' and '.join(map(str, texts))}.")


def _say(line: str) -> None:
    print(printable(line), flush=True)
