"""Shows a running TensorBoard inside a notebook."""

import json
import os
import sys
import uuid

HEIGHT = 750


def frame_html(port: int, log_dir: str, function: str = "tutor.launch_board") -> str:
    """The frame. Only the browser can tell whether it needs a proxy to reach the kernel's port."""
    from tutor.views.pages import render

    hub = os.getenv("JUPYTERHUB_SERVICE_PREFIX")
    return render(
        "board.html",
        id=f"tutor-{uuid.uuid4().hex}",
        port=port,
        url=f"{hub.rstrip('/')}/proxy/{port}/" if hub else f"http://127.0.0.1:{port}/",
        height=HEIGHT,
        command=f"{function}({json.dumps(log_dir, ensure_ascii=False)})",  # valid in R too
    )


def show_in_notebook(port: int, log_dir: str) -> None:
    """Does nothing outside a Python kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        return
    if "google.colab" in sys.modules:
        sys.modules["google.colab"].output.serve_kernel_port_as_iframe(port, height=HEIGHT)
    else:
        from IPython.display import display

        display({"text/html": frame_html(port, log_dir), "text/plain": "TensorBoard"}, raw=True)
