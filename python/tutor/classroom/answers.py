"""Find a student's answers in a notebook, as text. Nothing in it is run."""

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import groupby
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

    @property
    def may_go_on(self) -> bool:
        """Whether it may be more of the answer above it, where ours cannot be told from theirs."""
        return self.is_ours is None and not (self.is_code or self.text.startswith("#"))


def answers_in(path: Path) -> dict[str, str]:
    """By exercise. A file that is no notebook has none."""
    try:
        cells = read_cells(path)
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}
    texts = {}
    for name, places in _cells_by_exercise(cells).items():
        own = (cells[at] for at in sorted(places))
        parts = (CHECK.split(cell.text)[0] if cell.is_code else cell.text for cell in own)
        text = "\n\n".join(filter(str.strip, parts)).strip("\n")
        if len(text) > MAX_LETTERS:
            text = text[:MAX_LETTERS] + "\n[The rest is left out.]"
        if text:
            texts[name] = text
    return texts


def _cells_by_exercise(cells: list[NotebookCell]) -> dict[str, set[int]]:
    """Each cell that the student added goes to an exercise, so that none of them is unread."""
    owners: dict[int, str] = {}
    for at, cell in enumerate(cells):
        if cell.answers:
            owners[at] = cell.answers
        elif cell.is_code and (check := CHECK.search(cell.text)):
            owners |= dict.fromkeys([*_starter(cells, at, owners), at], check[1])
        elif at - 1 in owners and not cells[at - 1].is_code and cell.may_go_on:
            owners[at] = owners[at - 1]
    found: dict[str, set[int]] = defaultdict(set)
    last = owners[min(owners)] if owners else ""
    for is_added, group in groupby(range(len(cells)), lambda at: cells[at].is_ours is False):
        places = list(group)
        for at in filter(owners.__contains__, places):
            last = owners[at]
            found[last].add(at)
        if is_added and owners:
            beside = {owners[at] for at in (places[0] - 1, places[-1] + 1) if at in owners}
            for name in beside or [last]:
                found[name].update(at for at in places if at not in owners)
    return found


def _starter(cells: list[NotebookCell], check: int, taken: Container[int]) -> list[int]:
    """The last cell of code that was handed out before a check, or else the last row of them."""
    found: list[int] = []
    for at in reversed(range(check)):
        cell = cells[at]
        if cell.is_code and at in taken:
            break
        if cell.is_code:
            found.append(at)
        is_prose = not (cell.is_code or cell.answers or cell.is_ours is False)
        if (cell.is_code and cell.is_ours) or (found and is_prose):
            break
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
        yield from _sections(text[end : block.start()])
        yield NotebookCell(block["text"].rstrip(), not block["name"], None, block["name"])
        end = block.end()
    yield from _sections(text[end:])


def _sections(prose: str) -> list[NotebookCell]:
    parts = (part.strip() for part in re.split(r"(?m)^(?=#+ )", prose))
    return [NotebookCell(part, False) for part in parts if part]
