"""The parts of `run.py site`."""

from pathlib import Path

from tutor.locales import LOCALES

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
ALL_LOCALES = {"en": "English"} | LOCALES
LABELS = {  # the site's own words, which the catalogues translate
    "lessons": "Lessons",
    "start": "Start here",
    "download": "Download this lesson",
    "yours": "Your turn. Complete this code in your own notebook.",
    "get": "If you have no copy of tutor yet, download or clone it from this address:",
    "programming": "Programming language",
    "human": "Language of the text",
    "close": "Close the picture",
}
