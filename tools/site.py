"""`run.py site [DIR]`: builds the course's web site from the lessons' sources and the docs."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

from website import ROOT, address, links, project, results, search

from tutor.classroom.lessons.source import lesson_paths
from tutor.errors import TutorError

MARK = ".tutor-site"


def build(target: Path, lessons: list[Path], work: Path, repository: str | None) -> None:
    if repository is not None:
        repository = address.checked(repository)
    if target.exists() and not (target / MARK).exists() and any(target.iterdir()):
        raise TutorError(f"{target} holds other files. Name an empty or a new folder.")
    ran = {path: results.of_lesson(path, work / "results") for path in lessons}
    source = work / "source"
    shutil.rmtree(source, ignore_errors=True)
    for locale, missing in project.write(source, ran, repository).items():
        if missing:
            print(f"{locale}: {missing} paragraphs stay in English. Run tools/translations.py.")
    print("Rendering the pages", flush=True)
    if subprocess.call(["quarto", "render", "--log-level=warning"], cwd=source):
        raise TutorError("Quarto could not render the site. Its message is above.")
    if broken := links.broken(source / "_site"):
        raise TutorError("These links lead nowhere:\n  " + "\n  ".join(broken))
    search.split(source / "_site")
    for name in (MARK, ".nojekyll"):
        (source / "_site" / name).touch()
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source / "_site", target)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 run.py site", description=__doc__)
    parser.add_argument("dir", nargs="?", type=Path, default=ROOT / "_site", help="default: _site")
    parser.add_argument(
        "--repository",
        metavar="ADDRESS",
        help="where visitors get tutor; without it, the pages say to ask the instructor",
    )
    parser.add_argument("--lesson", type=int, help="leave out the later lessons, to try a change")
    parser.add_argument(
        "--work", type=Path, default=ROOT / "tmp" / "site", help="default: tmp/site"
    )
    args = parser.parse_args()
    target = args.dir
    try:
        build(target, lesson_paths()[: args.lesson], args.work.absolute(), args.repository)
    except (TutorError, OSError) as error:
        print(f"tutor: {error}", file=sys.stderr)
        return 2
    print(f"The site is in {target}. To read it: python3 -m http.server -b 127.0.0.1 -d {target}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
