"""Which runs make one training, and which data a curve is about. Only names can tell that."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Literal

from tutor.checks.diagnose import tags
from tutor.logs import Log, Run

Split = Literal["validation", "test", "training", "unnamed"]
SPLITS: tuple[Split, ...] = ("validation", "test", "training", "unnamed")  # the best judge first
SPLIT_WORDS = tags.TRAINING | tags.HELD_OUT
_FILLER = SPLIT_WORDS | {"epoch", "metrics"}
_OF_ADD_HPARAMS = re.compile(r"\d{10}\.\d+")  # PyTorch names that folder after the time


def trainings(log: Log) -> dict[str, list[Run]]:
    """The runs of a log, by the folder of their training."""
    trials = Counter(parent_of(run.name) for run in log.runs.values() if _is_trial(run))
    names: dict[str, str] = {}
    scalars: dict[str, list[str]] = {}
    for run in log.runs.values():
        is_only_trial = _is_trial(run) and trials[parent_of(run.name)] == 1
        name = names[run.name] = parent_of(run.name) if is_only_trial else run.name
        scalars.setdefault(name, []).extend(t for t, s in run.series.items() if s.kind == "scalar")
    folders = _folders(scalars)
    found: dict[str, list[Run]] = {}
    for run in log.runs.values():
        found.setdefault(folders[names[run.name]], []).append(run)
    return found


def trainings_and_splits(curves: Collection[tuple[str, str]]) -> list[tuple[str, Split]]:
    """For each run and tag, where there is a table of scalars and no log."""
    scalars: dict[str, list[str]] = {}
    for run, tag in curves:
        scalars.setdefault(run, []).append(tag)
    folders = _folders(scalars)
    return [(folders[run], split_of(run, tag, folders[run])) for run, tag in curves]


def split_words(run_name: str, tag: str = "", training: str = ".") -> frozenset[str]:
    """The name of the `training`, such as `test_dropout`, says nothing about its data."""
    place = f"{run_name}/".removeprefix(f"{training}/")
    return tags.words(tag) & SPLIT_WORDS or tags.words(_split_part(place)) & SPLIT_WORDS


def split_of(run_name: str, tag: str = "", training: str = ".") -> Split:
    found = split_words(run_name, tag, training)
    if found & tags.TEST:
        return "test"
    if found & tags.HELD_OUT:
        return "validation"
    return "training" if found & tags.TRAINING else "unnamed"


def is_held_out(run_name: str, tag: str = "") -> bool:
    return split_of(run_name, tag) in ("validation", "test")


def full_name(run_name: str, tag: str) -> str:
    """PyTorch's add_scalars("loss", {"real": ...}) writes the tag `loss` to the run `loss_real`."""
    folder = posixpath.basename(run_name)
    return folder if folder.startswith(f"{tag.rpartition('/')[2]}_") else tag


@lru_cache(maxsize=4096)
def measure_name(tag: str) -> str:
    """`accuracy` for `val_acc`, `epoch_accuracy`, `Accuracy/test` and `accuracy/accuracy`."""
    parts = []
    for part in tag.split("/"):
        words = [word.lower() if word.istitle() else word for word in re.split("[_ ]", part)]
        kept = ["accuracy" if word == "acc" else word for word in words if word not in _FILLER]
        parts.append("_".join(kept))
    return "/".join(dict.fromkeys(filter(None, parts))) or tag


def parent_of(folder: str) -> str:
    return posixpath.dirname(folder) or "."


def folders_above(folder: str) -> list[str]:
    """`.`, `a` and `a/b` for `a/b/c`."""
    if parent_of(folder) == folder:
        return []
    return [*folders_above(parent_of(folder)), parent_of(folder)]


def _folders(scalars: Mapping[str, list[str]]) -> dict[str, str]:
    """The training of each run, from the scalar tags of each run."""
    families: dict[str, list[str]] = {}
    for run in scalars:
        families.setdefault(_without_split(run, scalars[run]), []).append(run)
    found = {}
    for folder, family in families.items():
        # `first_test` is a training's folder if there is a `first_test/train`.
        runs = [run for run in family if run == folder or run not in families]
        for run in runs:
            others = {other: scalars[other] for other in runs if other != run}
            if _is_part_of(folder, run, scalars[run], others):
                found[run] = folder
    return {run: found.get(run, run) for run in scalars}


def _is_part_of(folder: str, run: str, own: list[str], others: Mapping[str, list[str]]) -> bool:
    """`a/test` and `test_a` may hold the test data of `a`, or be trainings of their own."""
    if folder in folders_above(run):  # it is, unless `test` and `train` each have a `val_loss`
        named = {tag for tag in own if tags.words(tag) & SPLIT_WORDS}
        return not any(named.intersection(theirs) for theirs in others.values())
    if not others or any(split_of(run, tag) != split_of(run) for tag in own):
        return False  # `train_big` has no partner, or `test_a` holds a `val_loss`
    return not any(_measures(run, own) & _measures(*other) for other in others.items())


def _measures(run: str, scalars: Iterable[str]) -> set[tuple[Split, str]]:
    return {(split_of(run, tag), measure_name(full_name(run, tag))) for tag in scalars}


def _without_split(run_name: str, scalars: list[str]) -> str:
    """`a` for `a/train`, `a_val` and luz's `a/weights`, and for `a/Loss_val` with only a loss."""
    parts = [] if run_name == "." else run_name.split("/")
    if parts[-1:] == ["weights"]:
        parts.pop()
    elif part := _split_part(run_name):
        logged = [tags.words(measure_name(full_name(run_name, tag))) for tag in scalars]
        own = {word for word in tags.MEASURES if all(measure_name(word) in each for each in logged)}
        pieces = re.split(r"[_ -]", part)
        rest = [p for p in pieces if not (p.isalpha() and tags.words(p) <= SPLIT_WORDS | own)]
        parts[len(parts) - 1 - parts[::-1].index(part)] = "_".join(rest)
    return "/".join(filter(None, parts)) or "."


def _is_trial(run: Run) -> bool:
    return bool(_OF_ADD_HPARAMS.fullmatch(posixpath.basename(run.name)) and run.hparams)


@lru_cache(maxsize=4096)
def _split_part(run_name: str) -> str:
    """The last folder that says which data the run is about."""
    return next((p for p in reversed(run_name.split("/")) if tags.words(p) & SPLIT_WORDS), "")
