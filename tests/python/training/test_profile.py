"""--profile, in TensorBoard's real Profile tab."""

import os
import subprocess
import sys
import zipfile

import pytest

from boards import listening, servers
from demos import ROOT, assert_identical, finish, snapshot, start, train

pytestmark = pytest.mark.slow
SERVE = """
import sys, tutor
print("url", tutor.launch_board(sys.argv[1]).url, flush=True)
sys.stdin.read()
"""


@pytest.mark.release
def test_the_profile_tab_opens_the_trace(tmp_path, browser):
    out, _ = finish(start("r", tmp_path / "profiled", profile=True, max_steps=21))
    assert "xprof" in out
    train(tmp_path / "plain", max_steps=21)
    assert_identical(tmp_path / "profiled", tmp_path / "plain")

    command = [sys.executable, ROOT / "run.py", "--extras", "exec", "python", "-c", SERVE]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, tmp_path / "profiled"], text=True, **pipes) as server:
        url = next(line for line in server.stdout if line.startswith("url")).split()[1]
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(f"{url}#profile")
        page.frame_locator("iframe").get_by_text("Overview Page").first.wait_for(timeout=90_000)
        (trace,) = (tmp_path / "profiled").glob("train/plugins/profile/*")
        query = {"run": f"train/{trace.name}", "tag": "framework_op_stats", "host": "ALL_HOSTS"}
        ops = page.request.get(f"{url}data/plugin/profile/data", params=query).text()
        if folder := os.getenv("TUTOR_SCREENSHOTS"):
            page.wait_for_timeout(8000)
            page.screenshot(path=os.path.join(folder, "profile.png"))
        page.close()
        assert len(listening(servers(server.pid))) == 1  # xprof opens no port of its own
    assert "layer1/Wx_plus_b" in ops

    train(tmp_path / "profiled")
    assert not trace.exists()  # a rerun sets the trace aside, with the rest of its log
    with zipfile.ZipFile(next((tmp_path / "profiled").glob("*.zip"))) as kept:
        assert any(trace.name in name and "profile" in name for name in kept.namelist())


def test_a_resumed_run_keeps_the_earlier_trace(tmp_path):
    train(tmp_path, profile=True, max_steps=21)
    before = snapshot(tmp_path / "train" / "plugins")
    train(tmp_path, profile=True, resume=True, max_steps=42)
    assert before and before.items() < snapshot(tmp_path / "train" / "plugins").items()
