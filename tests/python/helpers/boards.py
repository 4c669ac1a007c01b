"""Asks a running TensorBoard, and finds its processes."""

import json
import time
from http.client import HTTPConnection

import psutil


def get(port, path):
    connection = HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request("GET", path)
    answer = connection.getresponse()
    return json.load(answer) if answer.status == 200 else None


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def tags(port):
    return {tag for run in get(port, "/data/plugin/scalars/tags").values() for tag in run}


def servers(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    return [p for p in children if alive(p) and "--logdir" in " ".join(p.cmdline())]


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
