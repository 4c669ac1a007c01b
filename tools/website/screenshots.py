"""Takes a picture of the real TensorBoard for each "In TensorBoard" step of a lesson."""

import hashlib
import os
import re
import shutil
import tempfile
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

import yaml
from playwright.sync_api import Browser, Error, Page, Route, sync_playwright

import tutor
from tutor.classroom.lessons.source import Lesson
from tutor.errors import TutorError
from website import HERE

STEP = "**In TensorBoard.**"
GOES_ON = ("- ", "Choose ")  # a paragraph that starts so belongs to the step before it
OPENS_BOARD = re.compile(r'board = tutor\.launch_board\("(?P<log>[^"]+)".*\)')
DRAWN = {  # what is on a tab once it shows data
    "scalars": "tf-scalar-card .line-plot path[d*='L']",
    "images": "tf-image-loader img[src]",
    "distributions": "vz-distribution-chart .area-plot path[d*='L']",
    "histograms": "vz-histogram-timeseries path.outline",
    "graphs": ".runs-row",
    "audio": "tf-audio-loader audio",
    "hparams": "tf-hparams-table-view >> text=Trial ID",
    "projector": "iframe",
}


class Step(NamedTuple):
    text: str  # its paragraph, with those that go on from it
    log: str  # the folder that the cell before the step opens
    cell_line: int  # where that cell, in Python, stands in the source
    line: int  # where its prose stands


def steps(lesson: Lesson) -> list[Step]:
    """Those that get a picture. The site runs no exercise, so an exercise's step gets none."""
    exercise_logs = [f"logs/{exercise}" for exercise in lesson.exercises]
    blocks = [block for block in lesson.blocks if block.language != "r" and block.role is None]
    found = []
    for cell, prose in pairwise(blocks):
        if STEP not in prose.text:
            continue
        opening = OPENS_BOARD.fullmatch(cell.text)
        if not opening or prose.text.rfind(STEP) != 0:
            raise TutorError(
                f"{lesson.name}, line {prose.line}: put each {STEP} directly after a cell "
                'that is only: board = tutor.launch_board("...")'
            )
        if opening["log"] in exercise_logs:
            continue
        first, *later = prose.text.split("\n\n")
        rest = takewhile(lambda paragraph: paragraph.startswith(GOES_ON), later)
        found.append(Step("\n\n".join([first, *rest]), opening["log"], cell.line, prose.line))
    return found


def views(lesson: Lesson) -> list[dict[str, Any]]:
    """What to show at each step. `step` numbers them, as two steps may have one view."""
    listed = yaml.safe_load((HERE / "screenshots.yml").read_bytes()).get(lesson.name, [])
    if (count := len(steps(lesson))) != len(listed):
        raise TutorError(
            f"{lesson.name} has {count} steps in TensorBoard, and screenshots.yml has "
            f"{len(listed)} for it. Give each step one entry there."
        )
    return [view | {"step": number} for number, view in enumerate(listed)]


def file_name(view: dict[str, Any]) -> str:
    """A new caption needs no new picture."""
    shown = {key: value for key, value in view.items() if key != "caption"}
    return f"{view['tab']}-{hashlib.sha256(repr(shown).encode()).hexdigest()[:8]}.png"


def take(lesson: Lesson, logs: Path, folder: Path) -> None:
    """`logs` has a folder for each step, numbered from 0, with the log as it was then."""
    wanted = [
        (step, view)
        for step, view in zip(steps(lesson), views(lesson), strict=True)
        if not (folder / file_name(view)).exists()
    ]
    if not wanted:
        return
    names = [os.getenv("TUTOR_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    if (program := next(filter(None, map(shutil.which, names)), None)) is None:
        raise TutorError("The screenshots need Chromium. Install it, or name it in TUTOR_BROWSER.")
    print(f"Photographing TensorBoard for {lesson.name}", flush=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        for step, view in wanted:
            try:
                with tempfile.TemporaryDirectory() as copy:
                    _copy_runs(logs / str(view["step"]), view.get("runs", ""), Path(copy))
                    picture = _photograph(browser, Path(copy).resolve(), step, view)
            except Error as error:
                said = f"TensorBoard did not show {view} for {lesson.name}: {error}"
                raise TutorError(said) from error
            (folder / file_name(view)).write_bytes(picture)


def _copy_runs(log: Path, runs: str, target: Path) -> None:
    """Only the runs that the filter shows, which then get TensorBoard's first, clearest colours."""
    for file in log.rglob("*"):
        run = file.parent.relative_to(log)
        if file.is_file() and re.search(runs, run.as_posix()):
            (target / run).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target / run)


def _photograph(browser: Browser, log: Path, step: Step, view: dict[str, Any]) -> bytes:
    def rename_log(route: Route) -> None:
        """TensorBoard prints where its log is. The lesson's name for it takes that place."""
        environment = route.fetch().json()
        route.fulfill(json=environment | {"data_location": step.log})

    board = tutor.launch_board(log, timeout=300)
    try:
        with browser.new_page(viewport={"width": 1200, "height": view.get("height", 700)}) as page:
            page.route("**/data/environment", rename_log)
            _show(page, board.url, view)
            for frame in page.frames:
                if frame.get_by_text(str(log)).locator("visible=true").count():
                    raise TutorError(f"The picture of {view} would show the path {log}.")
            return page.screenshot()
    finally:
        board.stop()


def _show(page: Page, url: str, view: dict[str, Any]) -> None:
    page.set_default_timeout(60_000)
    page.add_init_script("localStorage.setItem('_ignoreYOutliers', 'false')")
    settings = {
        "_smoothingWeight": view.get("smoothing", 0),
        "regexInput": view.get("runs", ""),
        "tagFilter": view.get("tags", ""),
    }
    page.goto(f"{url}#{view['tab']}&{urlencode(settings, quote_via=quote)}")
    page.wait_for_selector(DRAWN[view["tab"]], state="attached")
    if "run" in view:
        page.click(".runs-row paper-dropdown-menu")
        page.click(f".runs-row paper-item:text-is('{view['run']}')")
    if view.get("large"):
        page.wait_for_timeout(2000)
        page.locator("paper-icon-button[icon=fullscreen]").first.click()
    for action in view.get("then", []):
        ((verb, selector),) = action.items()
        page.wait_for_timeout(2000)
        getattr(page.locator(selector).first, verb)()
    page.mouse.move(0, 0)  # or a tooltip could cover the chart
    page.wait_for_timeout(view.get("seconds", 5) * 1000)  # charts slide into place
