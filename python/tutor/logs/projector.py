"""The files of the embedding projector, read as TensorBoard reads them."""

from collections.abc import Iterable
from typing import Any


def parse_config(text: str) -> Any:
    """A ProjectorConfig. Raises ValueError, with the place of the mistake."""
    from google.protobuf import text_format
    from tensorboard.plugins.projector.projector_config_pb2 import ProjectorConfig

    try:
        return text_format.Parse(text, ProjectorConfig())
    except text_format.ParseError as error:
        raise ValueError(str(error)[:100]) from None


def label_count(lines: Iterable[str]) -> int:
    """The projector skips blank lines, and takes the first for a header only if it has a tab."""
    rows = (line for line in lines if line.strip())
    first = next(rows, None)
    return 0 if first is None else ("\t" not in first) + sum(1 for _ in rows)
