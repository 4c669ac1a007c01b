"""Data as people really have it."""

import gzip
import io
import re
import struct
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tutor
from demos import snapshot, train
from tutor import TutorError, bundled
from tutor.training import data_files
from tutor.training.data import IDX_NAMES, read_digits

RANDOM = np.random.RandomState(1)
IMAGES = RANDOM.randint(0, 256, (12, 28, 28), np.uint8)
IMAGES[:, 0, 0] = 0
LABELS = np.arange(12, dtype=np.uint8) % 10
ARRAYS = [IMAGES[:8], LABELS[:8], IMAGES[8:], LABELS[8:]]
PIXELS = [f"pixel{number}" for number in range(784)]


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def write_idx(folder, rename=str, pack=bytes, arrays=ARRAYS):
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in zip(IDX_NAMES, arrays, strict=True):
        (folder / rename(name)).write_bytes(pack(idx(array)))


def npz(arrays=ARRAYS):
    buffer = io.BytesIO()
    np.savez(buffer, **dict(zip(data_files.NPZ_KEYS, arrays, strict=False)))
    return buffer.getvalue()


def write_csv(folder, change=lambda table: table, **options):
    for name, (images, labels) in {"train": ARRAYS[:2], "test": ARRAYS[2:]}.items():
        table = pd.DataFrame(np.c_[labels, images.reshape(-1, 784)], columns=["label", *PIXELS])
        change(table).to_csv(folder / f"mnist_{name}.csv", **{"index": False} | options)


def assert_read(folder):
    digits = read_digits(folder)
    found = [digits.train_images, digits.train_labels, digits.test_images, digits.test_labels]
    for array, expected in zip(found, ARRAYS, strict=True):
        np.testing.assert_array_equal(array.ravel(), expected.ravel(), strict=True)


def test_the_bundled_mnist_is_whole():
    mnist = tutor.load_mnist()
    assert (mnist.train_images.shape, mnist.test_images.shape) == ((60000, 784), (10000, 784))
    assert list(mnist.test_labels[:5]) == [7, 2, 1, 0, 4]
    assert np.mean(mnist.train_images) == pytest.approx(0.1307, abs=1e-4)


def test_changed_bundled_data_is_noticed(tmp_path, monkeypatch):
    write_idx(tmp_path, lambda name: f"{name}.gz", gzip.compress)
    (tmp_path / "SHA256SUMS").write_bytes((bundled.DATA / "SHA256SUMS").read_bytes())
    monkeypatch.setattr(bundled, "DATA", tmp_path)
    with pytest.raises(TutorError, match="wrong checksum"):
        read_digits(None)


def test_missing_bundled_data_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "DATA", tmp_path)
    with pytest.raises(TutorError, match=r"Cannot read .*SHA256SUMS"):
        read_digits(None)


@pytest.mark.parametrize(
    ("inner", "rename", "pack"),
    [
        (".", str, bytes),
        (".", lambda name: f"{name}.gz", gzip.compress),
        (".", lambda name: f"{name}.gz", bytes),  # a browser unzipped it and kept the name
        (".", lambda name: name.replace("-idx", ".idx"), bytes),
        ("MNIST/raw", str, bytes),
        ("raw", str, gzip.compress),
    ],
)
def test_idx(tmp_path, inner, rename, pack):
    write_idx(tmp_path / inner, rename, pack)
    (tmp_path / "._train-images-idx3-ubyte").write_bytes(b"\0\5\x16\7")
    assert_read(tmp_path)


def test_torchvision_keeps_both_forms(tmp_path):
    write_idx(tmp_path / "FashionMNIST" / "raw")
    write_idx(tmp_path / "FashionMNIST" / "raw", lambda name: f"{name}.gz", gzip.compress)
    assert_read(tmp_path)


@pytest.mark.parametrize("scale", [1, 1 / 255])
def test_npz(tmp_path, scale):
    arrays = [array * scale if array.ndim == 3 else array for array in ARRAYS]
    (tmp_path / "mnist.npz").write_bytes(npz(arrays))
    assert_read(tmp_path)
    assert_read(tmp_path / "mnist.npz")


def scaled(table):
    return pd.concat([table["label"], table[PIXELS] / 255], axis=1)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"header": False},
        {"index": True},
        {"header": list(map(str, range(785)))},
        {"encoding": "utf-8-sig", "lineterminator": "\r\n"},
        {"encoding": "utf-16", "sep": "\t"},
        {"quoting": 1, "header": False},
        {"change": scaled, "sep": ";", "decimal": ","},
        {"change": lambda table: table[[*PIXELS, "label"]]},
        {"change": lambda table: table[sorted(table)]},  # pixel1, pixel10, pixel100, ...
        {"change": lambda table: table.assign(note="checked")},
    ],
)
def test_csv(tmp_path, options):
    write_csv(tmp_path, **options)
    assert_read(tmp_path)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "Digits, 2 of 3\n,,,\n" + text + "\n# the end\n",
        lambda text: text.replace("\n", "\n" + text.splitlines()[0] + "\n", 2),  # joined files
        lambda text: text.replace("\n", ",\n", 2),
        lambda text: text.replace(",", "   "),
        lambda text: text.replace("\n", "\r"),
        lambda text: "A long title, in words. " * 40 + "\n" + text.replace(",", ";"),
        lambda text: "# " + text.replace(",", " ", 784),
    ],
)
@pytest.mark.parametrize("encoding", ["cp949", "utf-16"])
def test_csv_that_was_edited(tmp_path, edit, encoding):
    write_csv(tmp_path)
    for path in tmp_path.iterdir():
        path.write_bytes(("손글씨 숫자\n" + edit(path.read_text())).encode(encoding))
    assert_read(tmp_path)


@pytest.mark.slow
def test_only_csv_needs_pandas():
    code = "import sys, tutor.training.data; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.slow
def test_csv_as_r_saves_it(tmp_path):
    write_csv(tmp_path)
    code = """write.csv(read.csv("mnist_train.csv"), "mnist_train.csv")
    write.csv2(unname(as.matrix(read.csv("mnist_test.csv"))), "mnist_test.csv")"""
    subprocess.run(["Rscript", "-e", code], cwd=tmp_path, check=True)
    assert_read(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("train-images-idx3-ubyte", idx(IMAGES)[:-1], "truncated"),
        ("train-images-idx3-ubyte", gzip.compress(idx(IMAGES))[:-20], "truncated"),
        ("train-images-idx3-ubyte", b"\n<!DOCTYPE html><title>403</title>", "HTML page"),
        ("train-images-idx3-ubyte", b"\0\0\x08\x03" + b"\xff" * 12, "truncated"),
        ("train-images-idx3-ubyte", idx(IMAGES[:8, :20]), "28 by 28"),
        ("train-labels-idx1-ubyte", idx(LABELS[:7]), "Each image needs one label"),
        ("t10k-labels-idx1-ubyte", idx(LABELS[:4] + 8), "image 3 the label 10"),
        ("t10k-labels-idx1-ubyte", b"", "empty"),
        ("t10k-images-idx3-ubyte", None, "lacks the test set"),
        ("mnist.npz", npz()[:-30], "truncated"),
        ("mnist.npz", npz(ARRAYS[:2]), "lacks the array x_test"),
        ("mnist_test.csv", None, "lacks the test set"),
        ("mnist_test.csv", b"0," * 783 + b"0\n", "labels missing"),
        ("mnist_test.csv", b"0," * 784 + b"0\n1,2,3", "Line 2 .* 3 values"),
        ("mnist_test.csv", b"0," * 784 + b"0\n\n" + b"0," * 790, "Line 3 .* 790 values"),
        ("mnist_test.csv", b"0," * 784 + b'"0\n', "open quote"),
        ("mnist_test.csv", b"0," * 784 + b"True\n", "'True' in column 785"),
        ("mnist_test.csv", b"0," * 784 + b"NA\n", "'NA' in column 785"),
        ("mnist_test.csv", b"1," * 784 + b"300\n", "to 300"),
        ("mnist_test.csv", b"1.5," * 784 + b"0\n", "label 1.5"),
    ],
)
def test_bad_data_names_the_file_and_the_cause(tmp_path, name, content, cause):
    if "idx" in name:
        write_idx(tmp_path)
    elif "csv" in name:
        write_csv(tmp_path)
    (tmp_path / name).unlink() if content is None else (tmp_path / name).write_bytes(content)
    with pytest.raises(TutorError, match=cause) as error:
        read_digits(tmp_path)
    assert name.removeprefix("mnist_") in str(error.value)


@pytest.mark.parametrize(
    "names",
    [
        ("train_latest.csv", "test_latest.csv"),
        ("Training data.csv", "testset.tsv"),
        ("DigitsTrain.csv", "DigitsTest.csv"),
        ("mnisttrain.csv", "mnisttest.csv"),
    ],
)
def test_a_word_of_the_name_says_which_set_it_is(tmp_path, names):
    write_csv(tmp_path)
    for part, name in zip(("train", "test"), names, strict=True):
        (tmp_path / f"mnist_{part}.csv").rename(tmp_path / name)
    (tmp_path / "contest constraints.csv").write_text("notes")
    assert_read(tmp_path)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("train_latest.csv", "lacks the test set"), ("train_test.csv", "named for both")],
)
def test_one_file_is_never_both_sets(tmp_path, name, cause):
    write_csv(tmp_path)
    (tmp_path / "mnist_test.csv").unlink()
    (tmp_path / "mnist_train.csv").rename(tmp_path / name)
    with pytest.raises(TutorError, match=cause):
        read_digits(tmp_path)


def test_a_pickle_is_never_loaded(tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "loaded"), "w")

    (tmp_path / "mnist.npz").write_bytes(npz([np.array([Marker()]), *ARRAYS[1:]]))
    with pytest.raises(TutorError, match="pickled"):
        read_digits(tmp_path)
    assert not (tmp_path / "loaded").exists()


def test_data_past_the_limit_is_refused(tmp_path, monkeypatch):
    write_idx(tmp_path, pack=gzip.compress, arrays=[IMAGES * 0, LABELS] * 2)
    monkeypatch.setattr(data_files, "MAX_BYTES", 5000)
    with pytest.raises(TutorError, match="over the limit"):
        read_digits(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "write", [write_idx, write_csv, lambda f: (f / "a.npz").write_bytes(npz())]
)
@settings(max_examples=30)
@given(at=st.integers(0, 200) | st.integers(0, 9000), junk=st.binary(max_size=6), cut=st.booleans())
def test_any_damage_gives_good_data_or_a_clear_error(tmp_path_factory, write, at, junk, cut):
    folder = tmp_path_factory.mktemp("damaged")
    write(folder)
    path = max(folder.iterdir(), key=lambda path: path.stat().st_size)
    content = path.read_bytes()
    path.write_bytes(content[:at] + junk + (b"" if cut else content[at + len(junk) :]))
    try:
        digits = read_digits(folder)
    except TutorError as error:
        assert path.name in str(error)
    else:
        assert digits.train_images.shape == (len(digits.train_labels), 784)
        assert digits.train_labels.max() <= 9


@pytest.mark.slow
def test_a_resume_needs_the_same_digits_in_any_kind_of_file(tmp_path):
    write_idx(tmp_path / "idx")
    write_idx(tmp_path / "other", arrays=[IMAGES, LABELS] * 2)
    (tmp_path / "same.npz").write_bytes(npz())
    flags = {"folder": tmp_path / "log", "fake_data": False, "batch_size": 4}
    train(data_dir=tmp_path / "idx", **flags)
    before = snapshot(tmp_path / "log")
    with pytest.raises(TutorError, match=re.escape(f"{tmp_path / 'other'} is not the data")):
        train(data_dir=tmp_path / "other", resume=True, **flags)
    assert snapshot(tmp_path / "log") == before
    assert train(data_dir=tmp_path / "same.npz", resume=True, max_steps=13, **flags).step == 13
