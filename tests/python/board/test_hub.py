"""A real JupyterHub on this computer: two users, both kernels, TensorBoard in the notebook."""

import os
import subprocess
import sys

import nbformat
import psutil
import pytest

from boards import alive, eventually, servers
from event_files import scalars, write_events
from ports import free_port

pytestmark = pytest.mark.slow
# Each user's kernel, cell, and the command that a frame without a server must show.
USERS = {
    "student_01": ("python3", "import tutor\n", 'tutor.launch_board("logs")'),
    "student_02": ("ir", "", 'tutor::launch_board("logs")'),
}
CONFIG = """\
from traitlets.config import Config

def choose_port(spawner):
    spawner.port = {ports}[spawner.user.name]

c.merge(Config({config}))
c.Spawner.pre_spawn_hook = choose_port
"""


@pytest.fixture
def hub(tmp_path):
    url = f"http://127.0.0.1:{free_port()}"
    lab = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly", "--allow-root"]
    lab += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    keep = [name for name in os.environ if name.startswith(("R_", "RETICULATE_"))]
    config = {
        "JupyterHub": {
            "bind_url": url,
            "hub_bind_url": f"http://127.0.0.1:{free_port()}",
            "authenticator_class": "dummy",
            "spawner_class": "simple",
        },
        "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{free_port()}"},
        "Authenticator": {"allowed_users": list(USERS)},
        "SimpleLocalProcessSpawner": {"home_dir_template": str(tmp_path / "{username}")},
        "Spawner": {
            "args": lab,
            "default_url": "/lab/tree/a.ipynb",
            "env_keep": [
                *keep,
                "PATH",
                "PYTHONPATH",
                "JUPYTER_PATH",
                "JUPYTER_CONFIG_PATH",
                "KERAS_BACKEND",
            ],
            "http_timeout": 180,
        },
    }
    ports = {user: free_port() for user in USERS}
    (tmp_path / "hub.py").write_text(CONFIG.format(config=config, ports=ports), encoding="utf-8")
    command = [sys.executable, "-m", "jupyterhub", "--config", "hub.py"]
    with (tmp_path / "hub.log").open("w") as log:
        process = subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log)
    try:
        eventually(lambda: "is now running" in (tmp_path / "hub.log").read_text(), 180)
        yield process, url
    finally:
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.wait()
        for child in filter(alive, children):
            child.kill()


def test_each_user_sees_their_own_board_and_is_told_what_to_run_when_it_is_gone(
    hub, browser, tmp_path
):
    process, url = hub
    for user, (kernel, start, command) in USERS.items():
        write_events(tmp_path / user / "logs", scalars(f"loss_of_{user}", [3, 2, 1]))
        cell = nbformat.v4.new_code_cell(f"{start}board = {command}")
        metadata = {"kernelspec": {"name": kernel, "display_name": kernel}}
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata=metadata)
        nbformat.write(notebook, tmp_path / user / "a.ipynb")
        with browser.new_page(viewport={"width": 1400, "height": 1000}) as page:
            page.set_default_timeout(180_000)
            page.goto(url)
            page.fill("#username_input", user)
            page.click("#login_submit")
            page.get_by_text("| Idle").wait_for()
            page.locator(".jp-Cell .cm-content").click()
            page.keyboard.press("Control+Enter")
            frame = page.frame_locator(f"iframe[src^='/user/{user}/proxy/']")
            frame.locator("scalar-card").get_by_text(f"loss_of_{user}").first.wait_for()
            page.screenshot(path=tmp_path / f"{user}-board.png")

            board = servers(process.pid)
            board[0].parent().kill()  # the kernel
            eventually(lambda board=board: not any(map(alive, board)))
            page.get_by_role("button", name="Ok").click()  # JupyterLab says that the kernel died
            page.locator("[id^=tutor-]").hover()
            page.locator(".jp-OutputArea-output code").wait_for()
            assert page.locator(".jp-OutputArea-output code").inner_text() == command
            assert page.locator(".jp-OutputArea-output iframe").is_hidden()
            page.screenshot(path=tmp_path / f"{user}-gone.png")
