"""Reads IDX and NPZ files into arrays. Nothing here loads a pickle."""

import gzip
import io
import math
import zlib
from pathlib import Path

import numpy as np

from tutor.errors import TutorError

MAX_BYTES = 2**30  # ten times MNIST as CSV
NPZ_KEYS = ("x_train", "y_train", "x_test", "y_test")
IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def read_bytes(path: Path) -> bytes:
    """A file's content, unzipped if it is gzipped, whatever its name says."""
    _check_size(path.stat().st_size, path)
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        except (EOFError, OSError, zlib.error) as error:
            raise TutorError(f"{path} is truncated or damaged. Download it again.") from error
        _check_size(len(content), path)
    start = content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if not content:
        raise TutorError(f"{path} is empty. Download or save it again.")
    if start.startswith(b"<"):
        raise TutorError(f"{path} is an HTML page, not data: a download failed. Download it again.")
    if start.startswith(b"version https://git-lfs"):
        raise TutorError(f"{path} is a Git LFS pointer, not data. Run `git lfs pull`.")
    return content


def read_idx(content: bytes, path: Path) -> np.ndarray:
    """IDX is two zero bytes, a type, a number of sizes, the big-endian sizes, then the values."""
    if len(content) < 4 or content[:2] != b"\0\0" or content[2] not in IDX_TYPES or content[3] > 4:
        raise TutorError(f"{path} is not an IDX file. Download it again.")
    dtype, header = np.dtype(IDX_TYPES[content[2]]), 4 + 4 * content[3]
    shape = [int.from_bytes(content[at : at + 4]) for at in range(4, header, 4)]
    expected = header + math.prod(shape) * dtype.itemsize
    if len(content) != expected or 0 in shape:
        problem = "truncated" if len(content) < expected else "damaged"
        raise TutorError(
            f"{path} is {problem}: its header promises {expected:,} bytes of shape {shape}, "
            f"and it has {len(content):,}. Download it again."
        )
    return np.frombuffer(content, dtype, offset=header).reshape(shape)


def read_npz(path: Path) -> list[np.ndarray]:
    content = read_bytes(path)
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            # numpy has no limit of its own on what it unzips.
            _check_size(sum(member.file_size for member in archive.zip.infolist()), path)
            names = {name.lower(): name for name in archive.files}
            if missing := [key for key in NPZ_KEYS if key not in names]:
                needed = ", ".join(NPZ_KEYS)
                raise TutorError(f"{path} lacks the array {missing[0]}. It needs {needed}.")
            arrays = [archive[names[key]] for key in NPZ_KEYS]
            if all(array.dtype.kind in "buif" for array in arrays):
                return arrays
    except TutorError:
        raise
    except Exception as error:  # a damaged file can fail in zipfile, zlib or numpy's parser
        raise TutorError(
            f"{path} is truncated, damaged, or holds pickled objects, which are never loaded. "
            "Download it again, or save plain number arrays with numpy.savez."
        ) from error
    raise TutorError(f"{path} holds text or other objects. Save the arrays as plain numbers.")


def _check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        raise TutorError(f"{path} is over the limit of 1 GiB unzipped. Use a part of the data.")
