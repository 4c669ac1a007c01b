"""Find the two logs in a folder that are tries of one program, and so are worth comparing."""

import re
from dataclasses import replace
from itertools import combinations

from tutor.checks.compare.pairing import pair_tags
from tutor.logs import Log

# Folders whose names differ in such a word are parts of one training.
_PARTS = re.compile(
    "train(ing)?|test(ing)?|val(id|idation)?|eval(uation)?|dev"
    "|gen(erator)?|disc(riminator)?|actor|critic"
)
_MOST_FOLDERS = 10


def two_like_logs(log: Log) -> list[Log]:
    """Two of its folders, if they and no others share most of their tags. Otherwise none."""
    prefix, folders = "", _folders(log)
    while len(folders) == 1:
        prefix += folders[0].path + "/"
        folders = _folders(folders[0])
    if len(folders) > _MOST_FOLDERS:
        return []
    alike = [pair for pair in combinations(folders, 2) if _are_alike(*pair)]
    return [replace(f, path=prefix + f.path) for f in alike[0]] if len(alike) == 1 else []


def _folders(log: Log) -> list[Log]:
    folders: dict[str, Log] = {}
    for name, run in log.runs.items():
        if name != ".":
            top, _, rest = name.partition("/")
            folders.setdefault(top, Log(top)).runs[rest or "."] = replace(run, name=rest or ".")
    for name, manifest in log.manifests.items():
        top, _, rest = name.partition("/")
        if top in folders:
            folders[top].manifests[rest or "."] = manifest
    return list(folders.values())


def _are_alike(a: Log, b: Log) -> bool:
    words = [set(re.findall(r"[a-z]+", log.path.lower())) for log in (a, b)]
    if any(_PARTS.fullmatch(word) for word in words[0] ^ words[1]):
        return False
    left, right = ({tag for run in log.runs.values() for tag in run.series} for log in (a, b))
    shared = len(left & right) + len(pair_tags(sorted(left - right), sorted(right - left)))
    have_graphs = all(any(run.graphs for run in log.runs.values()) for log in (a, b))
    return 2 * shared > max(len(left), len(right)) or (have_graphs and not left and not right)
