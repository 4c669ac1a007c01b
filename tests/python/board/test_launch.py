import shutil
import signal
import socket
import subprocess
import sys
from functools import partial

import psutil
import pytest

from boards import alive, eventually, get, servers, tags
from event_files import scalars, write_events
from tutor import TutorError, launch_board
from tutor.board import launch
from tutor.board.frame import frame_html

pytestmark = pytest.mark.slow


@pytest.fixture
def log(tmp_path):
    write_events(tmp_path / "my 로그" / "train", scalars("loss", range(1500)))
    yield tmp_path / "my 로그"
    launch._stop_all()


def test_serves_all_points_on_loopback_until_stopped(log):
    board = launch_board(log, all_points=True)
    eventually(lambda: tags(board.port))
    assert len(get(board.port, "/data/plugin/scalars/scalars?run=train&tag=loss")) == 1500
    processes = servers()
    ours = [c for c in psutil.net_connections() if c.pid in {p.pid for p in processes}]
    listening = [c.laddr.ip for c in ours if c.status == "LISTEN"]
    assert listening and set(listening) <= {"127.0.0.1", "::1"}
    board.stop()
    board.stop()
    eventually(lambda: not any(map(alive, processes)))
    assert "stopped" in repr(board)


def test_a_rerun_reuses_the_server_but_never_shows_deleted_logs(log):
    first = launch_board(log)
    eventually(lambda: tags(first.port))
    before = servers()
    assert launch_board(str(log)) is first
    assert servers() == before
    shutil.rmtree(log)
    write_events(log / "train", scalars("accuracy", [1, 2]))
    port = first.port
    second = launch_board(log)
    assert second.port == port
    assert eventually(lambda: tags(second.port)) == {"accuracy"}
    assert len(servers()) == len(before)


@pytest.mark.parametrize("again", [["accuracy"], []], ids=["rewritten", "deleted"])
def test_a_run_first_written_after_the_last_launch_is_not_remembered(log, again):
    port = launch_board(log).port
    write_events(log / "later", scalars("old", [1, 2]))
    eventually(lambda: "old" in tags(port))
    shutil.rmtree(log / "later")
    for tag in again:
        write_events(log / "later", scalars(tag, [1, 2]))
    launch_board(log)
    eventually(lambda: tags(port) == {"loss", *again}, seconds=20)


def test_shows_a_zip_and_a_file_and_the_oldest_board_makes_room(log, monkeypatch):
    monkeypatch.setattr(launch, "MAX_BOARDS", 1)
    archive = shutil.make_archive(str(log), "zip", log.parent, log.name)
    first = launch_board(archive)
    assert list(eventually(lambda: get(first.port, "/data/plugin/scalars/tags"))) == ["train"]
    second = launch_board(next(log.glob("train/*")))
    assert eventually(lambda: tags(second.port)) == {"loss"}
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
    assert 'src="/user/student_01/proxy/6006/"' in frame_html(6006, "logs")


COLAB = """<script>
window.google = {colab: {kernel: {proxyPort: async (port) => `http://localhost:${port}/`}}};
</script>"""


def test_the_frame_that_r_shows_asks_an_imitation_of_colab_for_the_address(log, browser):
    port = launch_board(log).port
    with browser.new_page() as page:
        html = COLAB + frame_html(port, "logs", "tutor::launch_board")
        page.route("**/cell", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.goto(f"http://localhost:{port}/cell")
        frame = page.frame_locator(f"iframe[src='http://localhost:{port}/']")
        frame.locator("scalar-card").get_by_text("loss").first.wait_for(timeout=120_000)


def test_outside_a_hub_the_frame_moves_to_the_proxy_and_follows_its_server(log, browser):
    port = launch_board(log).port
    config = '<script id="jupyter-config-data" type="application/json">{"baseUrl": "/"}</script>'
    html = config + frame_html(port, "<b>logs</b>")
    proxy = {"status": 500}
    with browser.new_page() as page:
        page.route("**/cell", lambda route: route.fulfill(body=html, content_type="text/html"))
        page.route("**/proxy/**", lambda route: route.fulfill(**proxy))
        page.goto(f"http://localhost:{port}/cell")
        page.get_by_text('tutor.launch_board("<b>logs</b>")').wait_for()
        proxy["status"] = 200
        page.locator("[id^=tutor-]").hover()
        page.locator(f"iframe[src='/proxy/{port}/']").wait_for()
        assert page.locator("code").is_hidden()
