"""Write a file so that an earlier one is replaced only by a whole new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from tutor.errors import TutorError
from tutor.text import printable


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    is_stream = path.exists() and not path.is_file()  # such as a pipe
    target = path if is_stream else path.resolve()
    draft = path if is_stream else target.with_name(f".tutor-{os.getpid()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "w", encoding=encoding, errors="backslashreplace", newline="") as file:
            yield file
        if not is_stream:
            draft.replace(target)
    except OSError as error:
        reason = f"'{printable(str(path))}' cannot be written: {error.strerror}"
        raise TutorError(f"{reason}. Choose another place.") from None
    finally:
        if not is_stream and os.path.exists(draft):
            draft.unlink()
