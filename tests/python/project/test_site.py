"""The site with its first lesson, built by Quarto and read in Chromium under a sub-path."""

import functools
import inspect
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import tutor
from demos import ROOT
from tutor.classroom.lessons.source import lesson_paths, read_lesson
from tutor.classroom.lessons.translation import Translator
from tutor.errors import TutorError
from tutor.locales import LOCALES

ADDRESS = "https://example.org/class/tutor"
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
SECTION = "5-the-graph-in-tensorboard"

expect.set_options(timeout=30_000)  # it waits only as long as it must


def needs_the_site(test):
    return pytest.mark.slow(pytest.mark.release(test))


@pytest.fixture(autouse=True)
def tools_on_the_path(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tools")


@pytest.fixture(scope="module")
def site(tmp_path_factory, browser):
    folder = tmp_path_factory.mktemp("site")
    words = [folder / "www" / "course", "--lesson=1", f"--work={folder / 'work'}"]
    words += [f"--repository={ADDRESS}"]
    subprocess.run([sys.executable, ROOT / "run.py", "site", *words], check=True)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder / "www" / "course", f"http://127.0.0.1:{server.server_port}/course/"
        server.shutdown()


@pytest.fixture
def page(site, browser):
    """A new reader's phone. No script may fail, and no file may be missing or from another site."""
    url, faults = site[1], []
    with browser.new_context(base_url=url, **PHONE) as phone:
        phone.on("request", lambda it: it.url.startswith(url) or faults.append(it.url))
        phone.on("response", lambda it: it.status < 400 or faults.append(it.url))
        phone.on("weberror", lambda it: faults.append(it.error))
        yield phone.new_page()
    assert faults == []


def choose(page, locale, path):
    page.select_option("#locale", locale)
    page.wait_for_url(path)


def search(page, words):
    """The folders of the pages that are found."""
    page.tap("#quarto-search button")
    page.fill(".aa-Input", words)
    links = page.locator("a.search-result-link")
    links.first.wait_for()
    return {href.split("/")[-2] for href in links.evaluate_all("all => all.map(it => it.href)")}


@needs_the_site
def test_a_reader_switches_to_r_and_downloads(page):
    page.goto("en/01-graphs.html")
    assert "import tensorflow" in page.inner_text("main")
    assert page.locator(".only-python .output").first.is_visible()
    assert page.locator("figure img").count() == 2
    page.tap("#language button[value=r]")
    page.goto("ko/01-graphs.html")
    text = page.inner_text("main")
    assert ("library(tutor)" in text, "import tensorflow" in text) == (True, False)
    assert "그래프" in text
    with page.expect_download() as download:
        page.tap("a[download]:visible")
    notebook = download.value.path().read_text("utf-8")
    assert '"name": "ir"' in notebook
    assert f'install_git(\\"{ADDRESS}' in notebook


@needs_the_site
@pytest.mark.parametrize("locale", ["en", *LOCALES])
def test_the_pages_give_the_address(page, locale):
    from website.address import ASK_FOR_ADDRESS, ASK_FOR_COPY

    say = Translator(locale).paragraph if locale in LOCALES else str
    for path, code in {
        f"{locale}/" if locale in LOCALES else "./": "",
        f"{locale}/getting-started-python.html": f"pip install git+{ADDRESS}",
        f"{locale}/getting-started-r.html": f'install_git("{ADDRESS}")',
        "manual/instructors.html": "",
    }.items():
        page.goto(path)
        expect(page.locator(f'main a[href="{ADDRESS}"]')).to_be_visible()
        text = page.inner_text("main")
        assert code in text
        assert say(ASK_FOR_COPY) not in text and say(ASK_FOR_ADDRESS) not in text


@needs_the_site
@pytest.mark.parametrize("path", ["./", "ru/01-graphs.html", "manual/side-by-side.html"])
def test_a_phone_has_a_low_header_and_a_table_of_contents(page, path):
    page.goto(path)
    assert page.locator("#quarto-header").bounding_box()["height"] <= 100
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    expect(page.locator("main h1")).to_be_in_viewport()
    entry = page.locator("[role=doc-toc] a:visible").last
    entry.tap()
    section = page.locator(f'section[id="{entry.get_attribute("href").split("#")[1]}"]')
    expect(section.locator("h2, h3").first).to_be_in_viewport()


@needs_the_site
def test_a_desktop_has_one_table_of_contents(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto("en/01-graphs.html")
    expect(page.locator("[role=doc-toc]:visible")).to_have_count(1)


@needs_the_site
def test_a_picture_grows_by_tap_or_by_key(page):
    page.goto("en/01-graphs.html")
    small, large = page.locator("main figure img:visible").first, page.locator("#picture img")
    small.tap()
    assert large.bounding_box()["width"] > 2.5 * small.bounding_box()["width"]
    assert page.locator("#picture").evaluate("it => it.scrollLeft") > 0
    page.tap("#picture button")
    expect(large).to_have_count(0)
    small.press("Enter")
    expect(large).to_be_visible()
    page.keyboard.press("Escape")
    expect(large).to_have_count(0)


@needs_the_site
def test_switching_the_human_language_keeps_the_section(page):
    page.goto(f"en/01-graphs.html#{SECTION}")
    for locale in ("ko", "ru", "en"):
        page.wait_for_function("id => currentSection()?.id === id", arg=SECTION)
        choose(page, locale, f"{locale}/01-graphs.html#{SECTION}")
        expect(page.locator(f'[id="{SECTION}"] > h2')).to_be_in_viewport()


@needs_the_site
def test_the_human_language_is_remembered(page):
    page.goto("./")
    choose(page, "es", "es/index.html")
    page.go_back()  # which must not lead forward again
    expect(page.locator("#locale")).to_have_value("en")
    page.tap("a[hreflang=ko]")
    page.wait_for_url("ko/")
    later = page.context.new_page()
    later.goto(f"en/01-graphs.html#{SECTION}", wait_until="commit")
    later.wait_for_url(f"ko/01-graphs.html#{SECTION}")
    later.goto("./", wait_until="commit")
    later.wait_for_url("ko/index.html")
    later.tap("a[hreflang=en]")
    expect(later.locator("#locale")).to_have_value("en")
    page.goto("en/glossary.html", wait_until="commit")  # the first tab keeps its own language
    page.wait_for_url("ko/glossary.html")


@needs_the_site
def test_search_keeps_to_the_readers_language_and_the_manual(page):
    for path, locale in [("./", "en"), ("ko/glossary.html", "ko"), ("manual/limits.html", "ko")]:
        page.goto(path)
        assert search(page, "name_scope") == {locale, "manual"}


@needs_the_site
@pytest.mark.parametrize("language", ["python", "r"])
def test_the_index_has_every_function(page, language):
    page.goto("manual/functions.html")
    page.tap(f"#language button[value={language}]")
    functions = [name for name in tutor.__all__ if inspect.isfunction(getattr(tutor, name))]
    index = page.locator(".index:visible")
    assert index.locator("a").all_inner_texts() == sorted(functions)
    index.get_by_role("link", name="set_locale").tap()
    expect(page.locator("#set_locale h2")).to_be_in_viewport()


@needs_the_site
def test_the_switches_work_where_storage_is_blocked(page):
    page.add_init_script("Object.defineProperty(window, 'sessionStorage', {get() { throw 0 }})")
    page.goto("en/glossary.html")
    page.tap("#language button[value=r]")
    expect(page.locator("html")).to_have_attribute("data-language", "r")
    choose(page, "es", "es/glossary.html")


@needs_the_site
def test_no_file_holds_a_solution(site):
    lesson = read_lesson(lesson_paths()[0])
    public = "".join(block.text for block in lesson.blocks if block.role in (None, "starter"))
    solved = [block.text for block in lesson.blocks if block.role == "solution"]
    secrets = {line.strip() for text in solved for line in text.splitlines()}
    secrets = {line for line in secrets if line not in public}
    assert len(secrets) > 3
    for file in [*site[0].glob("search-*.json"), *site[0].glob("*/_*/01-*")]:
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


@pytest.mark.parametrize(
    "name",
    ["tools/website/index.md", "docs/getting-started-python.md", "docs/getting-started-r.md"],
)
def test_without_an_address_a_page_says_to_ask_the_instructor(name):
    from website import address

    text = (ROOT / name).read_text("utf-8")
    assert address.fill_in(text, None, str).count(address.ASK_FOR_COPY) == 1
    assert (address.ASK_FOR_ADDRESS in text) == (address.PLACEHOLDER in text)
    assert "this repository" not in text


@pytest.mark.parametrize(
    "good", [ADDRESS, f"{ADDRESS}/", f"{ADDRESS}.git", "http://git.example.org:3000/~me/tutor"]
)
def test_a_web_address_is_taken(good):
    from website import address

    assert address.checked(good) == good.removesuffix("/")


@pytest.mark.parametrize(
    "bad",
    [
        *["", "tutor", ".", "/srv/tutor", "file:///srv/tutor", "git@example.org:class/tutor.git"],
        *["https://example.org", f"{ADDRESS}.zip", f"{ADDRESS}@v1", f'{ADDRESS}")', f"{ADDRESS}\n"],
        *["https://me:SECRET@example.org/tutor", "https://SECRET@example.org/tutor"],
        *["https://me:1/SECRET@example.org/tutor", f"{ADDRESS}?token=SECRET", f"{ADDRESS}#SECRET"],
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(bad):
    from website import address

    with pytest.raises(TutorError, match="--repository") as refusal:
        address.checked(bad)
    assert "SECRET" not in str(refusal.value)


def test_a_password_stops_the_build_before_it_starts(tmp_path):
    words = [
        tmp_path / "site",
        f"--work={tmp_path}",
        "--repository=https://me:SECRET@example.org/x",
    ]
    command = [sys.executable, ROOT / "tools" / "site.py", *words]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "password" in result.stderr and "SECRET" not in result.stderr
