"""Turns a lesson with its results, or a page of the docs, into Markdown for Quarto."""

import base64
import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from tutor.classroom.lessons.notebooks import CHOICE
from tutor.classroom.lessons.source import LANGUAGES, NAMES, Lesson
from tutor.text import without_colours
from website import LABELS
from website.results import cells
from website.screenshots import GOES_ON, file_name, steps, views

Translate = Callable[[str], str]


def only(language: str | None, markdown: str) -> str:
    """Shown only while the page's switch stands on that language."""
    return f"::: {{.only-{language}}}\n{markdown}\n:::" if language else markdown


def fenced(text: str, kind: str) -> str:
    return f"`````{kind}\n{text.rstrip()}\n`````"


def lesson_page(english: Lesson, lesson: Lesson, results: Path, files: Path, say: Translate) -> str:
    """`lesson` is `english`, or its translation. Pictures go into `files`, beside the locales."""
    files.mkdir(parents=True, exist_ok=True)
    outputs: dict[int, Any] = {}
    for language in LANGUAGES:
        stored = json.loads((results / f"{language}.json").read_text(encoding="utf-8"))
        outputs |= dict(zip((cell.line for cell in cells(english, language)), stored, strict=True))
    step_lines = {step.line for step in steps(english)}
    shots, parts = iter(views(english)), []
    for original, block in zip(english.blocks, lesson.blocks, strict=True):
        if block.role in ("solution", "wrong"):
            continue
        if block.is_code:
            shown = [f"[{say(LABELS['yours'])}]{{.your-turn}}"] if block.exercise else []
            shown += [fenced(block.text, str(block.language))]
            shown += _outputs(outputs.get(block.line, []), files, block.line)
            parts.append(only(block.language, "\n\n".join(shown)))
            continue
        texts = _paragraphs(block.text)
        is_due = original.line in step_lines  # a step is the first paragraph of its block
        sources = _paragraphs(original.text)
        sources[1:1] = [""] * (len(texts) - len(sources))  # a translation's notice, under the title
        for following, text in zip([*sources[1:], "#"], texts, strict=True):
            parts.append(only(block.language, _with_choices(text)))
            if is_due and not following.startswith(GOES_ON):
                view, is_due = next(shots), False
                name, caption = file_name(view), say(view["caption"])
                shutil.copy(results / name, files)
                picture = f"![{caption}](/files/{files.name}/{name})"
                parts.append(only(block.language, picture))
    parts.insert(1, _downloads(lesson.name, say))
    return "\n\n".join(parts) + "\n"


def _paragraphs(markdown: str) -> list[str]:
    return re.findall(r"(?:(?s:^~~~.*?^~~~$)\n?|^.+\n?)+", markdown, re.M)


def _with_choices(text: str) -> str:
    if not CHOICE.search(text):
        return text
    editions = [(name, CHOICE.sub(rf"\{number}", text)) for number, name in enumerate(LANGUAGES, 1)]
    return "\n\n".join(only(language, edition) for language, edition in editions)


def _downloads(name: str, say: Translate) -> str:
    def links(language: str) -> str:
        kinds = {"ipynb": "Jupyter", "qmd": "Quarto, RStudio"}
        return ", ".join(
            f'<a href="_{language}/{name}.{ending}" download>{ending} ({kind})</a>'
            for ending, kind in kinds.items()
        )

    label = say(LABELS["download"])
    return "\n\n".join(only(it, f"{label} ({NAMES[it]}): {links(it)}") for it in LANGUAGES)


def _outputs(outputs: list[dict[str, Any]], files: Path, line: int) -> Iterator[str]:
    printed = ""
    for number, output in enumerate([*outputs, {}]):
        if output.get("output_type") == "stream":  # a kernel sends what is printed in pieces
            printed += "".join(output["text"])
            continue
        if printed.strip():
            printed = re.sub(r".*\r(?!\n)", "", printed)  # a progress bar's earlier states
            yield fenced(without_colours(printed), "{.text .output}")
        printed = ""
        data = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
        if "image/png" in data:
            (files / f"{line}-{number}.png").write_bytes(base64.b64decode(data["image/png"]))
            yield f'![](/files/{files.name}/{line}-{number}.png){{.plot fig-alt="plot"}}'
        elif "<iframe" in data.get("text/html", ""):  # a live TensorBoard
            continue
        elif "text/html" in data:
            yield fenced(f'<div class="output">{data["text/html"]}</div>', "{=html}")
        elif "text/plain" in data:
            yield fenced(data["text/plain"], "{.text .output}")


def with_ids(translation: str, english: str) -> str:
    """Gives each heading its English id, which links use."""
    heading = re.compile(r"^##+ (.*)", re.M)
    ids = (re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in heading.findall(english))
    return heading.sub(lambda match: f"{match[0]} {{#{next(ids)}}}", translation)


def doc_page(text: str, place: Callable[[str], str | None]) -> str:
    """`place` gives a link's target on the site, or None for a file that the site lacks."""

    def link(match: re.Match[str]) -> str:
        target = match["path"] and place(match["path"])
        return match["text"] if target is None else f"[{match['text']}]({target}{match['anchor']})"

    def pair(match: re.Match[str]) -> str:
        return f"{only('python', match['python'])}\n\n{only('r', match['r'])}"

    text = re.sub(r'<a href="\.\./[^"]*">(.*?)</a>', r"\1", text)
    text = re.sub(r"\[(?P<text>[^]]*)\]\((?!\w+:)(?P<path>[^)#]*)(?P<anchor>[^)]*)\)", link, text)
    block = r"^(?:```|~~~){}\n(?:(?!```|~~~).*\n)*(?:```|~~~)$"
    both = f"(?P<python>{block.format('python')})\n\n(?P<r>{block.format('r')})"
    return re.sub(both, pair, text, flags=re.M)
