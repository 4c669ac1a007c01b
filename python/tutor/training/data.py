"""Finds MNIST-shaped data in a folder, and checks it. No TensorFlow is needed."""

import hashlib
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tutor import bundled
from tutor.errors import TutorError
from tutor.training.data_files import NPZ_KEYS, read_bytes, read_idx, read_npz

# A word of the name must start with train or test, so "latest" is no test set.
_BEFORE = r"(.*([^a-z]|mnist))?"
IDX_NAMES = {
    "train-images-idx3-ubyte": _BEFORE + r"train-images[-.]idx3-ubyte(\.gz)?",
    "train-labels-idx1-ubyte": _BEFORE + r"train-labels[-.]idx1-ubyte(\.gz)?",
    "t10k-images-idx3-ubyte": _BEFORE + r"(t10k|test)-images[-.]idx3-ubyte(\.gz)?",
    "t10k-labels-idx1-ubyte": _BEFORE + r"(t10k|test)-labels[-.]idx1-ubyte(\.gz)?",
}
CSV_NAMES = {
    "train.csv": _BEFORE + r"train.*\.[ct]sv(\.gz)?",
    "test.csv": _BEFORE + r"(test|t10k).*\.[ct]sv(\.gz)?",
}
NPZ_NAMES = {"mnist.npz": r".*\.npz"}

Named = tuple[np.ndarray, str]  # an array, and where it came from


@dataclass
class Digits:
    """Images are uint8 rows of 784 pixels, and labels are uint8 digits."""

    train_images: np.ndarray
    train_labels: np.ndarray
    test_images: np.ndarray
    test_labels: np.ndarray

    @cached_property
    def checksum(self) -> str:
        """The same for the same digits, whichever kind of file held them."""
        digest = hashlib.sha256()
        for array in (self.train_images, self.train_labels, self.test_images, self.test_labels):
            digest.update(array.data)
        return digest.hexdigest()


def read_digits(data_dir: str | os.PathLike[str] | None) -> Digits:
    try:
        if data_dir:
            arrays = _read_folder(Path(data_dir).expanduser())
        else:
            arrays = _read_bundled()
    except OSError as error:
        raise TutorError(
            f"Cannot read {error.filename}: {error.strerror}. Check the path and its permissions."
        ) from error
    return Digits(*_checked(arrays[0], arrays[1]), *_checked(arrays[2], arrays[3]))


def fake_digits() -> Digits:
    """1,000 training and 200 test images of a bar in noise. The label says where the bar is."""
    random = np.random.RandomState(0)
    labels = random.randint(0, 10, 1200, dtype=np.uint8)
    images = random.randint(0, 100, (1200, 28, 28), dtype=np.uint8)
    for row in (4, 5):
        images[np.arange(1200), 2 * labels + row, 4:24] = 255
    images = images.reshape(-1, 784)
    return Digits(images[:1000], labels[:1000], images[1000:], labels[1000:])


def _read_bundled() -> list[Named]:
    sums = (bundled.DATA / "SHA256SUMS").read_text(encoding="ascii").split()
    expected = dict(zip(sums[1::2], sums[::2], strict=True))
    arrays = []
    for name in IDX_NAMES:
        path = bundled.DATA / f"{name}.gz"
        content = read_bytes(path)
        if hashlib.sha256(content).hexdigest() != expected[name]:
            raise TutorError(f"{path} has the wrong checksum. Install tutor again.")
        arrays.append((read_idx(content, path), str(path)))
    return arrays


def _read_folder(folder: Path) -> list[Named]:
    if folder.is_file() and folder.suffix.lower() == ".npz":
        return _read_npz(folder)
    if not folder.is_dir():
        raise TutorError(f"{folder} is not a folder. Give --data_dir the folder with the data.")
    for place in [folder, folder / "raw", *sorted(folder.glob("*MNIST/raw"))]:
        files = sorted(path for path in place.glob("[!.]*") if path.is_file())
        if paths := _find(files, IDX_NAMES):
            return [(read_idx(read_bytes(path), path), str(path)) for path in paths]
        if paths := _find(files, NPZ_NAMES):
            return _read_npz(paths[0])
        if paths := _find(files, CSV_NAMES):
            from tutor.training.data_csv import read_csv  # pandas is slow to import

            return [(array, str(path)) for path in paths for array in read_csv(path)]
    raise TutorError(
        f"{folder} holds no data. It needs the four IDX files (such as train-images-idx3-ubyte), "
        "or mnist.npz, or two CSV files such as my_train.csv and my_test.csv. Unpack any zip."
    )


def _read_npz(path: Path) -> list[Named]:
    return list(zip(read_npz(path), [f"{path} ({key})" for key in NPZ_KEYS], strict=True))


def _find(files: list[Path], names: dict[str, str]) -> list[Path]:
    """One file for each name, or none at all where the folder has no data of this kind."""
    found = {
        name: [path for path in files if re.fullmatch(pattern, _in_words(path.name))]
        for name, pattern in names.items()
    }
    if not any(found.values()):
        return []
    for name, paths in found.items():
        if not paths:
            part = "training" if name.startswith("train") else "test"
            raise TutorError(
                f"{files[0].parent} lacks the {part} set's file. Put it there, as {name}."
            )
        # torchvision keeps each file twice, gzipped and not.
        if len({path.name.removesuffix(".gz").replace(".", "-") for path in paths}) > 1:
            raise TutorError(
                f"Both {paths[0]} and {paths[-1]} could be the {name}. Move one of them away."
            )
    chosen = [paths[0] for paths in found.values()]
    if len(set(chosen)) < len(chosen):
        raise TutorError(
            f"{chosen[0]} is named for both the training and the test set. Split its rows into "
            "two files, train.csv and test.csv."
        )
    return chosen


def _in_words(name: str) -> str:
    """`DigitsTest.csv` becomes `digits_test.csv`."""
    return re.sub("(?<=[a-z])(?=T[a-z])", "_", name).lower()


def _checked(named_images: Named, named_labels: Named) -> tuple[np.ndarray, np.ndarray]:
    (images, images_name), (labels, labels_name) = named_images, named_labels
    if images.shape[1:] not in [(784,), (28, 28), (28, 28, 1), (1, 28, 28)] or not len(images):
        raise TutorError(
            f"{images_name} holds an array of shape {images.shape}. "
            "It needs one or more grey images of 28 by 28 pixels."
        )
    if labels.shape not in [(len(images),), (len(images), 1)]:
        raise TutorError(
            f"{images_name} has {len(images):,} images, but {labels_name} holds labels of shape "
            f"{labels.shape}. Each image needs one label: use two files that belong together."
        )
    images, labels = images.reshape(-1, 784), labels.ravel()
    wrong = np.flatnonzero(~np.isin(labels, range(10)))
    if len(wrong):
        raise TutorError(
            f"{labels_name} gives image {wrong[0] + 1:,} the label {labels[wrong[0]]:g}. "
            "Labels must be whole numbers from 0 to 9: renumber the classes."
        )
    if images.dtype != np.uint8:
        wrong = np.flatnonzero(~((images >= 0) & (images <= 255)).all(axis=1))
        if len(wrong):
            image = images[wrong[0]]
            raise TutorError(
                f"Image {wrong[0] + 1:,} in {images_name} has pixels from {image.min():g} to "
                f"{image.max():g}. Scale them to lie in 0 to 255, or in 0 to 1."
            )
    if images.max() <= 1:
        images = images * np.float32(255)
    images = images.round() if images.dtype.kind == "f" else images
    return np.ascontiguousarray(images, np.uint8), np.ascontiguousarray(labels, np.uint8)
