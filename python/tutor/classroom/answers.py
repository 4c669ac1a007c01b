"""Find a student's answers in a notebook, as text. Nothing in it is run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SUFFIXES = (".ipynb", ".qmd")
MAX_BYTES = 50 << 20
MAX_LETTERS = 20_000  # shown of one answer

CHECK = re.compile(r"""^(?:tutor\.|tutor::)?check_exercise\(\s*["']([^"'\n]+)["']""", re.MULTILINE)
_QUARTO = re.compile(
    r'^(?:```+\{(?:r|python)[^\n]*|::: \{\.answer exercise="(?P<name>[^"\n]+)"\})\n'
    r"(?P<text>.*?)(?:^(?(name):::|```+)[ \t]*$|\Z)",
    re.MULTILINE | re.DOTALL,
)


class NotebookCell(NamedTuple):
    text: str
    is_code: bool
    is_ours: bool | None = None  # False if the student added it; None if that cannot be told
    answers: str | None = None  # the exercise, for a cell of prose that the student writes


def answers_in(path: Path) -> dict[str, str]:
    """By exercise. A file that is no notebook has none."""
    try:
        cells = read_cells(path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    parts: dict[str, list[str]] = {}
    start = 0
    for index, cell in enumerate(cells):
        if cell.answers:
            parts.setdefault(cell.answers, []).append(cell.text)
        elif cell.is_code and (check := CHECK.search(cell.text)):
            own = cell.text[: check.start()]
            parts.setdefault(check[1], []).extend([*_answer(cells[start:index]), own])
            start = index + 1
    texts = {
        name: "\n\n".join(filter(str.strip, found)).strip("\n") for name, found in parts.items()
    }
    return {
        name: text if len(text) <= MAX_LETTERS else text[:MAX_LETTERS] + "\n[The rest is left out.]"
        for name, text in texts.items()
        if text
    }


def _answer(before: list[NotebookCell]) -> list[str]:
    """The last cell of code that was handed out, and those that the student put around it."""
    found: list[str] = []
    has_starter = False
    for cell in reversed(before):
        if cell.answers:
            continue
        if cell.is_ours is not False and (has_starter or (found and not cell.is_code)):
            break
        if cell.is_code or cell.is_ours is False:
            found.insert(0, cell.text)
        has_starter = has_starter or bool(cell.is_ours)
    return found


def read_cells(path: Path) -> list[NotebookCell]:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError
    text = path.read_text("utf-8-sig", errors="replace")
    return list(_quarto_cells(text) if path.suffix.lower() == ".qmd" else _jupyter_cells(text))


def _jupyter_cells(text: str) -> Iterator[NotebookCell]:
    cells = json.loads(text)["cells"]
    ours = [str(cell.get("id")).startswith("cell-") for cell in cells]
    has_ids = any(ours)  # some editors drop them
    for cell, is_ours in zip(cells, ours, strict=True):
        name = cell.get("metadata", {}).get("tutor", {}).get("answer")
        source, is_code = "".join(cell["source"]), cell["cell_type"] == "code"
        yield NotebookCell(source, is_code, is_ours if has_ids else None, name and str(name))


def _quarto_cells(text: str) -> Iterator[NotebookCell]:
    end = 0
    for block in _QUARTO.finditer(text):
        if prose := text[end : block.start()].strip():
            yield NotebookCell(prose, False)
        yield NotebookCell(block["text"].rstrip(), not block["name"], None, block["name"])
        end = block.end()
