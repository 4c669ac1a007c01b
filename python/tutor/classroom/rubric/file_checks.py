"""Checks on the files beside a log: the embedding projector's, and any others."""

import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from tutor.classroom.rubric.check import Check, MissingError, Work
from tutor.classroom.rubric.conditions import Condition, OnNumber, OnValue, Origin, shown
from tutor.classroom.rubric.schema import Text
from tutor.locales import say
from tutor.logs.projector import label_count, parse_config
from tutor.logs.sources import PROJECTOR_CONFIG as CONFIG
from tutor.logs.sources import composed
from tutor.patterns import matching
from tutor.text import listing

MAX_BYTES = 64 << 20  # of a file, the most that a check reads


class FileCheck(Check):
    called = "this file check"
    file: Text  # a pattern for paths under the exercise's folder
    count: OnNumber | None = None  # how many files match
    content: OnValue | None = None  # the text of each

    def _demand(self) -> str:
        says = f"there is a file {self.file}"
        if self.count:
            says = f"the number of files {self.file} is {self.count.describe()}"
        if self.content:
            says += f", and the content is {self.content.describe()}"
        return says

    def _faults(self, work: Work) -> Iterator[str]:
        files, origin = _files(work.folder), Origin(work.log)
        names = matching(self.file, files)
        if not (self.count.holds(len(names), origin) if self.count else names):
            yield say("the matching files are: {names}", names=listing(names))
        for name in names:
            if self.content and not self.content.holds(_text(files[name]), origin):
                yield say("{name} holds something else", name=name)


class ProjectorCheck(Check):
    called = "this projector check"
    projector: Text  # a pattern for the embedding's name
    points: OnNumber | None = None
    dimensions: OnNumber | None = None
    labels: OnNumber | None = None  # the rows of its metadata

    @property
    def _conditions(self) -> dict[str, Condition]:
        every = {"points": self.points, "dimensions": self.dimensions, "labels": self.labels}
        return {key: condition for key, condition in every.items() if condition}

    def _demand(self) -> str:
        name = "" if self.projector == "*" else f" {self.projector}"
        parts = [f"the number of {key} is {c.describe()}" for key, c in self._conditions.items()]
        return f"the projector has an embedding{name}" + (f": {'; '.join(parts)}" if parts else "")

    def _faults(self, work: Work) -> Iterator[str]:
        files = list(_files(work.folder).values())
        configs = [path for path in files if path.name == CONFIG]
        embeddings = [(path.parent, each) for path in configs for each in _embeddings(path)]
        names = [embedding.tensor_name for _, embedding in embeddings]
        if not matching(self.projector, names):
            have = f"the embeddings are: {listing(names)}" if names else f"no {CONFIG} lists one"
            raise MissingError(f"there is no such embedding; {have}")
        for folder, embedding in embeddings:
            if matching(self.projector, [embedding.tensor_name]):
                sizes = _sizes(embedding, [p for p in files if p.is_relative_to(folder)], folder)
                for key, condition in self._conditions.items():
                    if not condition.holds(sizes[key], Origin(work.log)):
                        yield f"the number of {key} is {shown(sizes[key])}"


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
