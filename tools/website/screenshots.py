"""Takes a picture of the real TensorBoard for each "In TensorBoard" step of a lesson."""

import hashlib
import os
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import yaml
from playwright.sync_api import Error, Page, sync_playwright

import tutor
from tutor.classroom.lessons.source import Lesson
from tutor.errors import TutorError
from website import HERE

STEP = "**In TensorBoard.**"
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


def views(lesson: Lesson) -> list[dict[str, Any]]:
    """What to show at each step, in order."""
    listed = yaml.safe_load((HERE / "screenshots.yml").read_bytes()).get(lesson.name, [])
    steps = sum(block.text.count(STEP) for block in lesson.blocks if block.role is None)
    if steps != len(listed):
        raise TutorError(
            f"{lesson.name} has {steps} steps in TensorBoard, and screenshots.yml has "
            f"{len(listed)} for it. Give each step one entry there."
        )
    return listed


def file_name(view: dict[str, Any]) -> str:
    return f"{view['tab']}-{hashlib.sha256(repr(view).encode()).hexdigest()[:8]}.png"


def take(lesson: Lesson, log: Path, folder: Path) -> None:
    wanted = [view for view in views(lesson) if not (folder / file_name(view)).exists()]
    if not wanted:
        return
    names = [os.getenv("TUTOR_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    if (program := next(filter(None, map(shutil.which, names)), None)) is None:
        raise TutorError("The screenshots need Chromium. Install it, or name it in TUTOR_BROWSER.")
    print(f"Photographing TensorBoard for {lesson.name}", flush=True)
    board = tutor.launch_board(log, timeout=300)
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program)
            for view in wanted:
                page = browser.new_page(viewport={"width": 1200, "height": view.get("height", 700)})
                _show(page, board.url, view)
                page.screenshot(path=folder / file_name(view))
                page.close()
    except Error as error:
        raise TutorError(f"TensorBoard did not show {view} for {lesson.name}: {error}") from error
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
    for action in view.get("then", []):
        ((verb, selector),) = action.items()
        page.wait_for_timeout(2000)
        getattr(page.locator(selector).first, verb)()
    page.wait_for_timeout(view.get("seconds", 5) * 1000)  # charts slide into place
