"""Shows a running TensorBoard inside a notebook."""

import os
import sys
import uuid

HEIGHT = 750


def frame_html(port: int) -> str:
    """The frame. Only the browser can tell whether it needs a proxy to reach the kernel's port."""
    from tutor.views.pages import render

    hub = os.getenv("JUPYTERHUB_SERVICE_PREFIX")
    url = f"{hub.rstrip('/')}/proxy/{port}/" if hub else f"http://127.0.0.1:{port}/"
    return render("board.html", id=f"tutor-{uuid.uuid4().hex}", port=port, url=url, height=HEIGHT)


def show_in_notebook(port: int) -> None:
    """Does nothing outside a Python kernel."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        return
    if "google.colab" in sys.modules:
        sys.modules["google.colab"].output.serve_kernel_port_as_iframe(port, height=HEIGHT)
    else:
        from IPython.display import display

        display({"text/html": frame_html(port), "text/plain": "TensorBoard"}, raw=True)
