"""Pair the names that only A has with those that only B has, where the match is plain."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from tutor.errors import TutorError
from tutor.text import printable, some_quoted

_RUN_SYNONYMS = {
    **dict.fromkeys(("testing", "validation", "valid", "val", "eval", "evaluation", "dev"), "test"),
    "training": "train",
}
_TF1_MEDIA = re.compile(r"/(image|audio)(/\d{1,6})?$")
# The ways in which one name gets spelt as another, each with the function that undoes it.
_SPELLINGS: dict[str, Callable[[str], str]] = {
    "tf1-suffix": lambda name: _TF1_MEDIA.sub("", name),
    "colon": lambda name: re.sub(r":(?=\d+(/|$))", "_", name),
    "number-suffix": lambda name: re.sub(r"(_\d+)+(?=/|$)", "", name),
    "space": lambda name: re.sub(r"[^\w/.-]", "_", name),
    "case": str.casefold,
}
_MOST_PAIRS = 10_000  # past this many candidates for one last word, no guess is plain


class NearMiss(NamedTuple):
    a: str
    b: str
    reasons: list[str]


def pair_tags(only_a: Sequence[str], only_b: Sequence[str]) -> list[NearMiss]:
    """Tries the closest kind of likeness first. A name with two equal candidates stays single."""
    pairs: list[NearMiss] = []
    by_word: dict[str, tuple[dict[str, list[str]], dict[str, list[str]]]] = {}
    for side, names in enumerate((only_a, only_b)):
        for name in names:
            parts = _plain(name).split("/")
            by_word.setdefault(parts[-1], ({}, {}))[side][name] = parts
    for left, right in by_word.values():
        for a, b in _in_turn(left, right):
            pairs.append(NearMiss(a, b, _reasons(a, b, list.__eq__) or ["spelling"]))
            del left[a], right[b]
        if len(left) * len(right) > _MOST_PAIRS:
            continue
        for reason, alike in _LIKENESSES:
            found = [(a, b) for a, b in product(left, right) if alike(left[a], right[b])]
            for a, b in _unique(found):
                pairs.append(NearMiss(a, b, _reasons(a, b, alike) + reason or ["spelling"]))
                del left[a], right[b]
    return pairs


def _in_turn(*sides: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Pairs `dense` and `dense_1` with `dense_2` and `dense_3`, in the order of the numbers."""
    families: dict[tuple[str, ...], tuple[list[Any], list[Any]]] = {}
    for side, names in enumerate(sides):
        for name, parts in names.items():
            numbers = [[*map(int, re.findall(r"[_:](\d{1,9})", part))] for part in name.split("/")]
            families.setdefault(tuple(parts), ([], []))[side].append((numbers, name))
    for left, right in families.values():
        distinct = {len({str(numbers) for numbers, _ in names}) for names in (left, right)}
        if distinct == {len(left)} == {len(right)}:
            yield from ((a[1], b[1]) for a, b in zip(sorted(left), sorted(right), strict=True))


def pair_runs(only_a: Sequence[str], only_b: Sequence[str]) -> list[tuple[str, str]]:
    """`test` with `validation` or `eval`, `Train` with `train`, `logs/train` with `train`."""
    if len(only_a) * len(only_b) > _MOST_PAIRS:
        return []
    left, right = (
        {
            name: [_RUN_SYNONYMS.get(part, part) for part in _plain(name).split("/")]
            for name in names
        }
        for names in (only_a, only_b)
    )
    return _unique([(a, b) for a, b in product(left, right) if _ends_alike(left[a], right[b])])


def run_mapping(
    runs: Mapping[str, str] | Sequence[str], names_a: Sequence[str], names_b: Sequence[str]
) -> dict[str, str]:
    """The user's own pairs, checked. A run's name may itself hold `=`, as in `lr=0.1`."""
    pairs = []
    for item in runs.items() if isinstance(runs, Mapping) else runs:
        text = str(item)
        splits = [(text[:i], text[i + 1 :]) for i, char in enumerate(text) if char == "="]
        candidates = [item] if isinstance(item, tuple) else splits
        known = [(a, b) for a, b in candidates if a in names_a and b in names_b]
        if not known:
            given = "=".join(map(str, item)) if isinstance(item, tuple) else text
            raise TutorError(
                f"The run mapping '{printable(given)}' must name a run of A, then a run of B, as "
                f"in test=validation. A has {some_quoted(names_a)}; B has {some_quoted(names_b)}."
            )
        pairs.append(known[0])
    if len(_unique(pairs)) < len(pairs):
        raise TutorError("The run mapping uses a run twice. Pair each run with one other.")
    return dict(pairs)


def tf1_media(tag: str) -> tuple[str, int] | None:
    """`input/image/3` is picture 3 of `input`, and `input/image` its only one."""
    found = _TF1_MEDIA.search(tag)
    return (tag[: found.start()], int((found[2] or "/0")[1:])) if found else None


def unnumbered(name: str) -> str:
    """Without the numbers that TensorFlow adds to a name that is taken: `dense_2/Add_1:0`."""
    return re.sub(r"_\d+(?![^\W_])", "", name)


def _plain(name: str, but: str = "") -> str:
    for reason, undo in _SPELLINGS.items():
        name = name if reason == but else undo(name)
    return name


def _reasons(a: str, b: str, alike: Callable[[list[str], list[str]], bool]) -> list[str]:
    """The spellings without whose undoing the two names would not be alike."""
    return [
        reason
        for reason in _SPELLINGS
        if not alike(_plain(a, but=reason).split("/"), _plain(b, but=reason).split("/"))
    ]


def _unique(pairs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    left, right = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    return [(a, b) for a, b in pairs if left[a] == right[b] == 1]


def _ends_alike(a: list[str], b: list[str]) -> bool:
    return a[-len(b) :] == b or b[-len(a) :] == a


def _scopes_added(a: list[str], b: list[str]) -> bool:
    short, long = sorted((a, b), key=len)
    rest = iter(long)
    return len(short) < len(long) and a[-1] == b[-1] and all(part in rest for part in short)


def _scope_renamed(a: list[str], b: list[str]) -> bool:
    changed = [x != y for x, y in zip(a, b, strict=False)]
    return len(a) == len(b) and sum(changed) == 1 and not changed[-1]


_LIKENESSES: list[tuple[list[str], Callable[[list[str], list[str]], bool]]] = [
    ([], list.__eq__),
    (["extra-scope"], _scopes_added),
    (["renamed-scope"], _scope_renamed),
]
