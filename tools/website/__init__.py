"""The parts of `run.py site`."""

from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
LABELS = {  # the site's own words, which the catalogues translate
    "lessons": "Lessons",
    "start": "Start here",
    "download": "Download this lesson",
    "yours": "Your turn. Complete this code in your own notebook.",
    "picture": "TensorBoard on this lesson's log",
}
