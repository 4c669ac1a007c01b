"""The demo's flags: defaults, limits, and reading them from a command line or a function call."""

import argparse
import dataclasses
import difflib
import numbers
import os
import re
from dataclasses import dataclass, field
from typing import Any

from tutor.errors import TutorError

STRATEGIES = ("default", "mirrored", "multiworker", "tpu")
TRUTH = {"true": True, "t": True, "yes": True, "on": True, "1": True}
TRUTH |= {"false": False, "f": False, "no": False, "off": False, "0": False}
# These decide the numbers, so they stay the same through a resume and across workers.
FIXED = ("learning_rate", "dropout", "seed", "batch_size", "hidden_units", "fake_data")
INHERITED = (*FIXED, "max_steps", "checkpoint_every", "data_dir")


def flag(default: Any, text: str, low: float = 0, high: float = 0) -> Any:
    return field(default=default, metadata={"help": text, "low": low, "high": high})


@dataclass(frozen=True)
class Flags:
    max_steps: int = flag(1000, "steps to run; every tenth tests instead of training", 1, 10**9)
    learning_rate: float = flag(0.001, "Adam's learning rate", 0, 1e38)
    dropout: float = flag(0.9, "the probability of KEEPING a hidden unit", 1e-6, 1)
    seed: int = flag(0, "decides the first weights, the batches and the dropout", 0, 2**31 - 1)
    batch_size: int = flag(100, "images in each training step", 1, 10**6)
    hidden_units: int = flag(500, "width of the hidden layer", 1, 10_000)
    summaries_dir: str = flag("", "the folder that gets train/ and test/ (tmp/mnist_logs/LANGUAGE)")
    data_dir: str = flag("", "your own MNIST-shaped data, as IDX, NPZ or CSV (the bundled MNIST)")
    fake_data: bool = flag(False, "use a small made-up data set")
    checkpoint_every: int = flag(100, "steps between checkpoints; 0 for the end only", 0, 10**9)
    resume: bool = flag(False, "go on from the newest checkpoint in --summaries_dir")
    resume_from: str = flag("", "go on from the run in this folder, and leave it as it is")
    strategy: str = flag("default", "one of " + ", ".join(STRATEGIES))
    replicas: int = flag(0, "devices for --strategy mirrored; 0 for all GPUs, or 2 CPUs", 0, 64)
    profile: bool = flag(False, "record a trace for TensorBoard's Profile tab")


FIELDS = {each.name: each for each in dataclasses.fields(Flags)}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        usage="python -m tutor.mnist [flags]\n   or: Rscript mnist_summaries.R [flags]",
        description="Trains a network on MNIST, and writes a log for TensorBoard.",
        epilog="Write --name value or --name=value, with _ or -.",
        argument_default=argparse.SUPPRESS,
        add_help=False,
        allow_abbrev=False,
        exit_on_error=False,
    )
    for name, each in FIELDS.items():
        names = [f"--{name}", "--log_dir"] if name == "summaries_dir" else [f"--{name}"]
        text = each.metadata["help"] + (f" ({each.default})" if each.type in (int, float) else "")
        if each.type is bool:
            parser.add_argument(*names, nargs="?", const=True, metavar="TRUE", help=text)
        else:
            kind = {int: "N", float: "X"}.get(type(each.default), "NAME" if each.default else "DIR")
            parser.add_argument(*names, metavar=kind, help=text)
    return parser


def usage() -> str:
    return _parser().format_help().rstrip()


def parse(words: list[str]) -> dict[str, Any]:
    """The flags that a command line gives, checked."""
    spelt: list[str] = []
    for word in words:
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            spelt.append(f"--{_known(name)}{equals}{value}")
        elif word.startswith("-") and spelt and spelt[-1][2:] in FIELDS:
            spelt[-1] += f"={word}"  # argparse would take -1e-3 for a flag
        else:
            spelt.append(word)
    try:
        given, rest = _parser().parse_known_args(spelt)
    except argparse.ArgumentError as error:
        raise TutorError(f"{error.argument_name} needs a value. --help explains it.") from None
    if rest:
        raise TutorError(
            f"Expected a flag such as --max_steps, but got {rest[0]!r}. "
            "Put quotes around a path that has spaces."
        )
    return check(vars(given))


def check(given: dict[str, Any]) -> dict[str, Any]:
    """The same flags under their real names and types. None stands for a flag not given."""
    named = {_known(name): value for name, value in given.items()}
    checked = {name: _convert(name, value) for name, value in named.items() if value is not None}
    for first, second in [("resume", "resume_from"), ("fake_data", "data_dir")]:
        if checked.get(first) and checked.get(second):
            raise TutorError(f"--{first} and --{second} do not go together. Leave one out.")
    if checked.get("replicas") and checked.get("strategy") != "mirrored":
        raise TutorError("--replicas only works with --strategy mirrored. Add that flag.")
    return checked


def inherit(given: dict[str, Any], stored: dict[str, Any], source: str) -> dict[str, Any]:
    """Fills in the flags not given from those of `source`, and refuses any that contradict it."""
    clashes = [
        f"--{name} is {given[name]} here but {stored[name]} there"
        for name in FIXED
        if name in given and given[name] != stored[name]
    ]
    if clashes:
        raise TutorError(
            f"These flags contradict {source}: {'; '.join(clashes)}. "
            "Leave them out to use its values, or start a new run in another folder."
        )
    return check({name: stored[name] for name in INHERITED if stored[name] != ""} | given)


def is_whole(stored: object) -> bool:
    """Whether a manifest's flags hold all that a resume reads."""
    return isinstance(stored, dict) and stored.keys() >= set(INHERITED)


def _known(spelling: str) -> str:
    name = spelling.replace("-", "_")
    name = "summaries_dir" if name == "log_dir" else name
    if name not in FIELDS:
        close = difflib.get_close_matches(name, [*FIELDS, "log_dir"], n=1)
        hint = f"Did you mean --{close[0]}?" if close else "The flags are: " + ", ".join(FIELDS)
        raise TutorError(f"There is no flag {'--' + spelling!r}. {hint}")
    return name


def _convert(name: str, value: Any) -> Any:
    kind = FIELDS[name].type
    if kind is bool:
        if str(value).lower() not in TRUTH:
            raise TutorError(f"--{name} must be true or false, but got {value!r}.")
        return TRUTH[str(value).lower()]
    if name == "strategy":
        if value not in STRATEGIES:
            raise TutorError(f"--strategy must be one of {', '.join(STRATEGIES)}; got {value!r}.")
        return value
    return _folder(name, value) if kind is str else _number(name, value)


def _folder(name: str, value: Any) -> str:
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(path, str) or not path or "\0" in path or "://" in path:
        raise TutorError(f"--{name} must be a folder on this computer, but got {value!r}.")
    if re.search("[\ud800-\udfff]", path):  # bytes that are not UTF-8, which TensorFlow refuses
        raise TutorError(f"--{name} is not UTF-8 text: {path!r}. Choose or give it another name.")
    return os.path.expanduser(path)


def _number(name: str, value: Any) -> float:
    about = FIELDS[name].metadata
    whole = FIELDS[name].type is int
    try:
        usable = isinstance(value, str | numbers.Real) and not isinstance(value, bool)
        number = float(value) if usable else float("nan")
    except (ValueError, OverflowError):
        number = float("nan")
    if not about["low"] <= number <= about["high"] or (whole and not number.is_integer()):
        raise TutorError(
            f"--{name} must be a {'whole ' if whole else ''}number from {about['low']:,} to "
            f"{about['high']:,}, but got {value!r}. It sets: {about['help']}."
        )
    return int(number) if whole else number
