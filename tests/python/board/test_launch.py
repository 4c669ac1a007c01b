import shutil
import signal
import socket
import subprocess
import sys
from functools import partial
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from boards import alive, eventually, get, listening, servers, tags
from event_files import scalars, write_events
from tutor import TutorError, launch_board
from tutor.board import launch
from tutor.board.frame import frame_html

pytestmark = pytest.mark.slow
URL = "http://127.0.0.1:6006/secret/"


@pytest.fixture
def log(tmp_path):
    write_events(tmp_path / "my 로그" / "train", scalars("loss", range(1500)))
    yield tmp_path / "my 로그"
    launch._stop_all()


def test_serves_all_points_on_loopback_until_stopped(log):
    board = launch_board(log, all_points=True)
    eventually(lambda: tags(board.url))
    assert len(get(board.url, "data/plugin/scalars/scalars?run=train&tag=loss")) == 1500
    processes = servers()
    assert listening(processes) == [("127.0.0.1", board.port)]
    assert not any("tensorflow" in part.path for part in processes[0].memory_maps())
    board.stop()
    board.stop()
    eventually(lambda: not any(map(alive, processes)))
    assert "stopped" in repr(board)


def test_a_rerun_reuses_the_server_but_never_shows_deleted_logs(log):
    first = launch_board(log)
    eventually(lambda: tags(first.url))
    before = servers()
    assert launch_board(str(log)) is first
    assert servers() == before
    shutil.rmtree(log)
    write_events(log / "train", scalars("accuracy", [1, 2]))
    url = first.url
    second = launch_board(log)
    assert second.url == url
    assert eventually(lambda: tags(second.url)) == {"accuracy"}
    assert len(servers()) == len(before)


@pytest.mark.parametrize("again", [["accuracy"], []], ids=["rewritten", "deleted"])
def test_a_run_first_written_after_the_last_launch_is_not_remembered(log, again):
    url = launch_board(log).url
    write_events(log / "later", scalars("old", [1, 2]))
    eventually(lambda: "old" in tags(url))
    shutil.rmtree(log / "later")
    for tag in again:
        write_events(log / "later", scalars(tag, [1, 2]))
    launch_board(log)
    eventually(lambda: tags(url) == {"loss", *again}, seconds=20)


def test_shows_a_zip_and_a_file_and_the_oldest_board_makes_room(log, monkeypatch):
    monkeypatch.setattr(launch, "MAX_BOARDS", 1)
    archive = shutil.make_archive(str(log), "zip", log.parent, log.name)
    first = launch_board(archive)
    assert list(eventually(lambda: get(first.url, "data/plugin/scalars/tags"))) == ["train"]
    second = launch_board(next(log.glob("train/*")))
    assert eventually(lambda: tags(second.url)) == {"loss"}
    assert "stopped" in repr(first)
    assert second.url in repr(second)


def test_passes_on_tensorboards_error(log):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(TutorError) as error:
        launch_board(log, port=taken.getsockname()[1])
    assert "already in use" in str(error.value)
    assert "Leave out the port" in str(error.value)
    eventually(lambda: not servers())


def test_a_misspelt_folder_points_at_the_log(log):
    with pytest.raises(TutorError, match="Logs nearby:\n  .*my 로그$"):
        launch_board(log.with_name("my log"))


def test_waits_no_longer_than_the_timeout(log):
    with pytest.raises(TutorError, match="did not answer within 0.01 s"):
        launch_board(log, timeout=0.01)
    assert not servers()


@pytest.mark.parametrize(
    "options, message", [({"port": 70000}, "port"), ({"timeout": 0}, "timeout")]
)
def test_refuses_bad_options(log, options, message):
    with pytest.raises(TutorError, match=message):
        launch_board(log, **options)


@pytest.mark.parametrize("how", ["interrupt", "kill"])
def test_the_command_leaves_no_process_behind(log, how):
    command = [sys.executable, "-m", "tutor", "board", log]
    # Tests that a shell starts in the background inherit a SIGINT that is ignored.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        assert process.stdout.readline().startswith("TensorBoard is at http://127.0.0.1:")
        children = servers(process.pid)
        process.kill() if how == "kill" else process.send_signal(signal.SIGINT)
        assert children
        eventually(lambda: not any(map(alive, children)))
    assert how == "kill" or process.returncode == 0


def test_the_frame_uses_the_hubs_proxy(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/student_01/")
    assert 'src="/user/student_01/proxy/6006/secret/"' in frame_html(URL, "logs")


def test_the_checksum_that_we_replace_is_the_one_that_tensorboard_uses(tmp_path):
    """A private name. If it changes, the board still works, but it reads very slowly."""
    code = """if True:
        import sys, google_crc32c
        from tutor.board import server
        seen, value = [], google_crc32c.value
        google_crc32c.value = lambda data: seen.append(data) or value(data)
        server.do_without_tensorflow()
        from tensorboard.backend.event_processing.event_file_loader import EventFileLoader
        print(len(list(EventFileLoader(sys.argv[1]).Load())), len(seen))
    """
    file = write_events(tmp_path, scalars("loss", [1, 2]))
    assert subprocess.check_output([sys.executable, "-c", code, file]).split() == [b"3", b"6"]


def test_a_board_that_was_down_comes_back_under_a_new_secret(log):
    board = launch_board(log)
    before = urlsplit(board.url).path
    board.stop()
    assert urlsplit(launch_board(log).url).path != before


def test_a_board_moves_if_its_port_is_taken_during_a_restart(log, monkeypatch):
    board = launch_board(log)
    before, stop = urlsplit(board.url), board.stop
    with socket.socket() as other:

        def stop_and_lose_the_port():
            stop()
            monkeypatch.undo()
            other.bind(("127.0.0.1", before.port))
            other.listen()

        monkeypatch.setattr(board, "stop", stop_and_lose_the_port)
        (log / "new").mkdir()
        after = urlsplit(launch_board(log).url)
    assert after.port != before.port and after.path != before.path


def test_an_imitation_of_colabs_python_gets_the_whole_address(log, monkeypatch):
    shown = []
    output = SimpleNamespace(serve_kernel_port_as_iframe=lambda *a, **k: shown.append((a, k)))
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(output=output))
    monkeypatch.setattr("IPython.get_ipython", lambda: SimpleNamespace(kernel=None))
    launch_board(log)
    (((port,), options),) = shown
    assert eventually(lambda: tags(f"http://127.0.0.1:{port}{options['path']}")) == {"loss"}


COLAB = """<script>
const proxyPort = async (port) => {
  window.firstFrame = frames[0];
  return `http://localhost:${port}/`;
};
window.google = {colab: {kernel: {proxyPort}}};
</script>"""


def test_the_frame_that_r_shows_asks_an_imitation_of_colab_for_the_address(log, browser):
    board = launch_board(log)
    port, path = board.port, urlsplit(board.url).path
    with browser.new_page() as page:
        html = COLAB + frame_html(board.url, "logs", "tutor::launch_board")
        page.route("**/cell", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto(f"http://localhost:{port}/cell")
        frame = page.frame_locator(f"iframe[src='http://localhost:{port}{path}']")
        frame.locator("scalar-card").get_by_text("loss").first.wait_for(timeout=120_000)
        assert page.evaluate("firstFrame.closed"), "the first address could still win the race"


def test_outside_a_hub_the_frame_moves_to_the_proxy_and_follows_its_server(log, browser):
    board = launch_board(log)
    port, path = board.port, urlsplit(board.url).path
    config = '<script id="jupyter-config-data" type="application/json">{"baseUrl": "/"}</script>'
    html = config + frame_html(board.url, "<b>logs</b>")
    proxy = {"status": 500}
    with browser.new_page() as page:
        page.route("**/cell", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.route("**/proxy/**", lambda route: route.fulfill(**proxy))
        page.goto(f"http://localhost:{port}/cell")
        page.get_by_text('tutor.launch_board("<b>logs</b>")').wait_for()
        proxy["status"] = 200
        page.locator("[id^=tutor-]").hover()
        page.locator(f"iframe[src='/proxy/{port}{path}']").wait_for()
        assert page.locator("code").is_hidden()
