"""Shows a running TensorBoard inside a notebook."""

import json
import os
import sys
import uuid
from urllib.parse import urlsplit

HEIGHT = 750


def address_on_hub(url: str) -> str | None:
    """The path under which a JupyterHub's proxy shows the board, if this is a hub."""
    hub, parts = os.getenv("JUPYTERHUB_SERVICE_PREFIX"), urlsplit(url)
    return f"{hub.rstrip('/')}/proxy/{parts.port}{parts.path}" if hub else None


def frame_html(url: str, log_dir: str, function: str = "tutor.launch_board") -> str:
    """The frame. Only the browser can tell whether it needs a proxy to reach the kernel's port."""
    from tutor.views.pages import render

    return render(
        "board.html",
        id=f"tutor-{uuid.uuid4().hex}",
        port=urlsplit(url).port,
        path=urlsplit(url).path,
        url=address_on_hub(url) or url,
        height=HEIGHT,
        command=f"{function}({json.dumps(log_dir, ensure_ascii=False)})",  # valid in R too
    )


def show_in_notebook(url: str, log_dir: str) -> None:
    """Does nothing outside a Python kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        return
    if "google.colab" in sys.modules:
        output, parts = sys.modules["google.colab"].output, urlsplit(url)
        output.serve_kernel_port_as_iframe(parts.port, path=parts.path, height=HEIGHT)
    else:
        from IPython.display import display

        display({"text/html": frame_html(url, log_dir), "text/plain": "TensorBoard"}, raw=True)
