"""Checks on the files beside a log: the embedding projector's, and any others."""

import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from tutor.classroom.rubric.check import Criterion, Fields, MissingError, Work, listing
from tutor.classroom.rubric.conditions import Place, read_condition, shown
from tutor.logs.projector import label_count, parse_config
from tutor.logs.sources import PROJECTOR_CONFIG as CONFIG
from tutor.logs.sources import composed
from tutor.patterns import matching

MAX_BYTES = 64 << 20  # of a file, the most that a check reads
PROJECTOR_MEASURES = ["points", "dimensions", "labels"]


def read_file(fields: Fields) -> Criterion:
    pattern = fields["file"].text()
    number = read_condition(fields["count"]) if "count" in fields else None
    content = read_condition(fields["content"], numeric=False) if "content" in fields else None

    def faults(work: Work) -> Iterator[str]:
        files, place = _files(work.folder), Place(work.log)
        names = matching(pattern, files)
        if not (number.holds(len(names), place) if number else names):
            yield f"the matching files are: {listing(names)}"
        for name in names if content else []:
            if content and not content.holds(_text(files[name]), place):
                yield f"{name} holds something else"

    says = (
        f"the number of files {pattern} is {number.says}"
        if number
        else f"there is a file {pattern}"
    )
    return Criterion(says + (f", and the content is {content.says}" if content else ""), faults)


def read_projector(fields: Fields) -> Criterion:
    pattern = fields["projector"].text()
    conditions = {key: read_condition(fields[key]) for key in PROJECTOR_MEASURES if key in fields}

    def faults(work: Work) -> Iterator[str]:
        files = _files(work.folder)
        embeddings = [
            (path.parent, embedding)
            for path in files.values()
            if path.name == CONFIG
            for embedding in _embeddings(path)
        ]
        names = [embedding.tensor_name for _, embedding in embeddings]
        if not matching(pattern, names):
            have = f"the embeddings are: {listing(names)}" if names else f"no {CONFIG} lists one"
            raise MissingError(f"there is no such embedding; {have}")
        for folder, embedding in embeddings:
            if matching(pattern, [embedding.tensor_name]):
                sizes = _sizes(
                    embedding, [p for p in files.values() if p.is_relative_to(folder)], folder
                )
                for key, condition in conditions.items():
                    if not condition.holds(sizes[key], Place(work.log)):
                        yield f"the number of {key} is {shown(sizes[key])}"

    says = "the projector has an embedding" + ("" if pattern == "*" else f" {pattern}")
    parts = [f"the number of {key} is {condition.says}" for key, condition in conditions.items()]
    return Criterion(says + (f": {'; '.join(parts)}" if parts else ""), faults)


def _embeddings(config: Path) -> list[Any]:
    try:
        return list(parse_config(_text(config)).embeddings)
    except ValueError as error:
        raise MissingError(f"{CONFIG} cannot be read ({error})") from None


def _sizes(embedding: Any, files: list[Path], folder: Path) -> dict[str, int | None]:
    def rows(name: str) -> list[str]:
        # Only listed files are opened, so a path in the config cannot lead out of the folder.
        path = folder.joinpath(*PureWindowsPath(name).parts)
        if path not in files or PureWindowsPath(name).anchor:
            raise MissingError(f"{CONFIG} names {shown(name)}, which is not a file beside it")
        return [line for line in _text(path).split("\n") if line.strip()]

    points, dimensions = [*embedding.tensor_shape, None, None][:2]
    if not embedding.tensor_path:
        if not any(path.suffix == ".index" for path in files):
            raise MissingError("the embedding has neither a tensor_path nor a checkpoint")
    elif (vectors := rows(embedding.tensor_path)) and not embedding.tensor_path.endswith(".bytes"):
        points, dimensions = len(vectors), len(vectors[0].strip().split("\t"))
    labels = rows(embedding.metadata_path) if embedding.metadata_path else []
    return {"points": points, "dimensions": dimensions, "labels": label_count(labels)}


def _files(root: Path) -> dict[str, Path]:
    paths = (Path(folder, name) for folder, _, names in os.walk(root) for name in names)
    files = (path for path in paths if path.is_file() and not path.is_symlink())
    return {composed(path.relative_to(root).as_posix()): path for path in sorted(files)}


def _text(path: Path) -> str:
    with open(path, "rb") as file:
        return file.read(MAX_BYTES).decode("utf-8-sig", errors="replace")
