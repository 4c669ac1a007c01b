"""Splits Quarto's one search index into one for each locale. locale.js chooses among them."""

import json
from pathlib import Path

from website import ALL_LOCALES


def split(site: Path) -> None:
    """Each index has its locale's pages, and the manual, which is only in English."""
    whole = site / "search.json"
    entries = json.loads(whole.read_text("utf-8"))
    for locale in ALL_LOCALES:
        kept = [entry for entry in entries if _folder(entry["href"]) in (locale, "manual")]
        text = json.dumps(kept, ensure_ascii=False)
        (site / f"search-{locale}.json").write_text(text, encoding="utf-8")
    whole.unlink()


def _folder(href: str) -> str:
    """The English front page is the only page outside a folder."""
    return "en" if href.startswith("index.html") else href.split("/")[0]
