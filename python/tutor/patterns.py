"""The one pattern language for the names of tags, runs, scopes and files.

A pattern covers the whole name. `*` stands for any text, slashes too, `?` for one character, and
`[12]` for one of those characters. Names such as `loss[0]` are common, so `?` and `[` also stand
for themselves.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache


def matches(name: str, pattern: str) -> bool:
    readings = pattern, pattern.replace("[", "[[]"), _as_spelled(pattern)
    return any(fnmatchcase(name, reading) for reading in readings)


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """The names that the pattern means. If there is a `loss[0]`, it does not mean `loss0` too."""
    found = [name for name in names if matches(name, pattern)]
    return [name for name in found if fnmatchcase(name, _as_spelled(pattern))] or found


def matching_any(patterns: Iterable[str], names: Iterable[str]) -> list[str]:
    """The names that fit one of the patterns or more, in the order of `names`."""
    patterns = list(patterns)
    return [name for name in names if any(matches(name, pattern) for pattern in patterns)]


@lru_cache
def _as_spelled(pattern: str) -> str:
    """The pattern with only `*` left as a wildcard."""
    return re.sub(r"[?\[]", r"[\g<0>]", pattern)
