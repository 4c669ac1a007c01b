"""Trainings that differ only in their seed, and whether a gap between two means is luck."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import mean, stdev

from tutor.checks.diagnose.trainings import parent_of
from tutor.checks.rank.settings import Settings

# Student's t for 95%, two-sided, from each number of degrees of freedom on.
_T = {1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78, 5: 2.57, 6: 2.45, 8: 2.31, 12: 2.18, 20: 2.09}


def seed_groups(settings: Mapping[str, Settings]) -> list[list[str]]:
    """The folders of each group. A training with no recorded seed stays alone."""

    def has_own_seeds(folders: list[str]) -> bool:
        return len({settings[folder].seed for folder in folders}) == len(folders)

    seeded = [folder for folder in settings if settings[folder].seed]
    groups = [[folder] for folder in settings if not settings[folder].seed]
    for alike in _grouped(seeded, lambda folder: settings[folder].all_but_seed):
        # A seed that comes twice shows a copy, or a difference that nothing recorded.
        for group in [alike] if has_own_seeds(alike) else _grouped(alike, parent_of):
            groups += [group] if has_own_seeds(group) else [[folder] for folder in group]
    return sorted(groups)


def is_clear_gap(one: Sequence[float], other: Sequence[float]) -> bool:
    """Welch's test. Each side needs two values or more."""
    errors = [stdev(values) / math.sqrt(len(values)) for values in (one, other)]
    gap, error = abs(mean(one) - mean(other)), math.hypot(*errors)
    if not error:
        return gap > 0
    shares = [(own / error) ** 2 for own in errors]
    freedom = 1 / (shares[0] ** 2 / (len(one) - 1) + shares[1] ** 2 / (len(other) - 1))
    return gap > error * min(t for degrees, t in _T.items() if degrees <= round(freedom))


def _grouped(folders: list[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    groups: dict[Hashable, list[str]] = {}
    for folder in folders:
        groups.setdefault(key(folder), []).append(folder)
    return list(groups.values())
