import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
LONGEST = {"test_lessons", "test_trax", "test_site", "test_installs"}


def pytest_make_parametrize_id(val, argname):
    """Zipped bytes hold the time of day, and all workers must give a test the same name."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures, so they share a worker. The lessons share nothing.

    The longest go first, so that no worker waits for another at the end.
    """
    items.sort(key=lambda item: item.path.stem not in LONGEST)
    for item in items:
        if item.path.name != "test_lessons.py":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium. Outside CI, its tests skip where there is none."""
    from playwright.sync_api import sync_playwright

    names = [os.getenv("TUTOR_BROWSER", "chromium"), "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.getenv("CI") else pytest.skip)("no Chromium on PATH or in TUTOR_BROWSER")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
