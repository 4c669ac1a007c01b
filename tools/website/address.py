"""Tells a visitor where to get tutor: at the build's address, or from the instructor."""

import re
from collections.abc import Callable

from tutor.classroom.lessons.colab import ARCHIVE
from tutor.errors import TutorError
from website import LABELS

# What the pages say while the address is unknown. Each is a paragraph on one line.
ASK_FOR_COPY = "If you have no copy of tutor yet, ask your instructor for one."
ASK_FOR_ADDRESS = "Ask your instructor for this address."
PLACEHOLDER = "ADDRESS_FROM_YOUR_INSTRUCTOR"

# The address goes unquoted into Markdown, R code and a pip command.
_PLAIN = re.compile(r"https?://[\w.-]+(:\d+)?(/[\w.~%+-]+)+/?", re.ASCII)


def checked(address: str) -> str:
    """No message repeats the address, since a build's log may be public too."""
    if re.search(r"://[^/]*@|\?", address):
        raise TutorError(
            "The address in --repository may hold a password or a token, and the site would show "
            "it to everyone. Give it with no 'NAME@' before the host, and no '?' after the path."
        )
    if not _PLAIN.fullmatch(address) or ARCHIVE.search(address):
        raise TutorError(
            "--repository needs the web address of a git repository, such as "
            "https://example.org/class/tutor. It cannot be a folder, an archive or an SSH "
            "address, or end in '@TAG'."
        )
    return address.removesuffix("/")


def fill_in(page: str, address: str | None, say: Callable[[str], str]) -> str:
    """`say` is the translation that the page has been through."""
    if address is None:
        return page
    page = page.replace(say(ASK_FOR_COPY), f"{say(LABELS['get'])} <{address}>")
    page = page.replace(f"{say(ASK_FOR_ADDRESS)}\n\n", "")
    return page.replace(PLACEHOLDER, address)
