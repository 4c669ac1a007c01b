"""Finds links that lead nowhere, and files that a page would fetch from another site."""

from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Parts(HTMLParser):
    def __init__(self, page: Path) -> None:
        super().__init__()
        self.ids: set[str] = {""}
        self.links: list[tuple[str, str]] = []
        self.feed(page.read_text(encoding="utf-8"))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.ids |= {value for name, value in attrs if name == "id" and value}
        self.links += [(tag, value) for name, value in attrs if name in ("href", "src") and value]


def broken(site: Path) -> list[str]:
    pages = {page.resolve(): Parts(page) for page in site.rglob("*.html")}
    found = []
    for page, parts in pages.items():
        for tag, link in parts.links:
            url = urlsplit(link)
            if url.scheme or url.netloc:
                is_good = tag == "a" or url.scheme == "data"
            else:  # a path from the top would break under a sub-path, and so is not found here
                target = (page.parent / unquote(url.path)).resolve() if url.path else page
                is_good = target.is_relative_to(site.resolve()) and target.exists()
                is_good &= target not in pages or unquote(url.fragment) in pages[target].ids
            if not is_good:
                found.append(f"{page.relative_to(site.resolve())}: {link}")
    return sorted(set(found))
