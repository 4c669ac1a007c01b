"""Asks a running TensorBoard, and finds its processes."""

import json
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil

import tutor


def get(url, path):
    address = urlsplit(url)
    with closing(HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.request("GET", address.path + path)
        answer = connection.getresponse()
        return json.load(answer) if answer.status == 200 else None


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def tags(url):
    return {tag for run in get(url, "data/plugin/scalars/tags").values() for tag in run}


def servers(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    return [p for p in children if alive(p) and " ".join(p.cmdline()).endswith("server.py")]


def listening(processes):
    everyone = [*processes, *(child for p in processes for child in p.children(recursive=True))]
    pids = {process.pid for process in everyone}
    return [c.laddr for c in psutil.net_connections() if c.pid in pids and c.status == "LISTEN"]


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def board_with(loader, log):
    """The address of our own board for "python", and of the plain command's for "rust"."""
    if loader == "python":
        board = tutor.launch_board(log)
        try:
            yield board.url
        finally:
            board.stop()
        return
    flags = [f"--logdir={log}", "--host=127.0.0.1", "--port=0", "--load_fast=true"]
    command = [sys.executable, "-m", "tensorboard.main", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = (re.search(r"http://127\S+", line) for line in process.stderr)
            yield next(filter(None, lines))[0]
        finally:
            process.kill()
