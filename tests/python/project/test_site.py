"""The site with its first lesson, built by Quarto and read in Chromium under a sub-path."""

import functools
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from demos import ROOT
from tutor.classroom.lessons.source import lesson_paths, read_lesson


@pytest.fixture(autouse=True)
def tools_on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("site")
    words = [folder / "www" / "course", "--lesson=1", f"--work={folder / 'work'}"]
    subprocess.run([sys.executable, ROOT / "run.py", "site", *words], check=True)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder / "www" / "course", f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.mark.slow
@pytest.mark.release
def test_a_reader_switches_searches_and_downloads_on_a_phone(site, browser):
    url = site[1]
    page = browser.new_page(viewport={"width": 375, "height": 800})
    asked = []
    page.on("response", lambda response: asked.append((response.url, response.status)))
    page.on("requestfailed", lambda request: asked.append((request.url, 0)))
    page.goto(f"{url}en/01-graphs.html")
    assert "import tensorflow" in page.inner_text("main")
    assert page.locator(".only-python .output").first.is_visible()
    assert page.locator("figure img").count() == 2
    page.click("#language button[value=r]")
    page.goto(f"{url}ko/01-graphs.html")
    text = page.inner_text("main")
    assert ("library(tutor)" in text, "import tensorflow" in text) == (True, False)
    assert "그래프" in text
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    with page.expect_download() as download:
        page.click("a[download]:visible")
    assert '"name": "ir"' in download.value.path().read_text("utf-8")
    page.goto(url)
    page.click("#quarto-search button")
    page.keyboard.type("summaries_callback")
    page.wait_for_selector(".search-result-link")
    assert [each for each in asked if not each[0].startswith(url) or each[1] >= 400] == []


@pytest.mark.slow
@pytest.mark.release
def test_no_file_holds_a_solution(site):
    lesson = read_lesson(lesson_paths()[0])
    public = "".join(block.text for block in lesson.blocks if block.role in (None, "starter"))
    solved = [block.text for block in lesson.blocks if block.role == "solution"]
    secrets = {line.strip() for text in solved for line in text.splitlines()}
    secrets = {line for line in secrets if line not in public}
    assert len(secrets) > 3
    for file in [site[0] / "search.json", *site[0].glob("*/_*/01-*")]:
        text = file.read_text("utf-8").replace('\\"', '"')  # as JSON escapes it
        assert [line for line in secrets if line in text] == [], file


def test_each_step_in_tensorboard_has_its_view():
    from website import screenshots

    assert all(screenshots.views(read_lesson(path)) for path in lesson_paths())


def test_broken_links_are_found(tmp_path):
    from website import links

    bad = ["gone.html", "a.html#nothing", "/a.html"]
    anchors = "".join(f'<a href="{link}">' for link in [*bad, "#here", "https://example.org"])
    script = '<script src="https://example.org/x.js"></script>'
    (tmp_path / "a.html").write_text(f'<p id="here">{anchors}{script}')
    assert links.broken(tmp_path) == sorted(f"a.html: {x}" for x in [*bad, script.split('"')[1]])


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    command = [sys.executable, ROOT / "tools" / "site.py", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, (tmp_path / "thesis.txt").read_text()) == (2, "mine")
