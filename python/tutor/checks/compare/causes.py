"""Name the likely causes of the differences. This file has those that names and steps reveal."""

from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest
from typing import Any

from tutor.checks.compare.pairing import NearMiss
from tutor.checks.compare.points import Pair
from tutor.checks.compare.result import Cause, Comparison
from tutor.checks.compare.set_ups import set_up_causes
from tutor.checks.compare.sides import A, B
from tutor.checks.compare.training_causes import training_causes
from tutor.checks.compare.value_causes import value_causes
from tutor.errors import TutorError
from tutor.logs import Log, Run
from tutor.text import count

_NAME_CAUSES = {
    "number-suffix": (
        "differ by a numbered suffix, which TensorFlow adds to a name that is already taken",
        "Give each scope, layer and summary its own name, and build the model once per process.",
    ),
    "space": (
        "differ by '_' for a space or another sign, which TensorFlow 1 and tensorboardX replace",
        "Use only letters, digits, '_', '-', '.' and '/' in tags.",
    ),
    "colon": (
        "differ by the colon in a variable's name, as in 'kernel:0', which some writers replace",
        "Leave ':0' out of the tag, or replace the colon by '_' in both programs.",
    ),
    "case": ("differ in letter case", "Spell the tag the same way in both programs."),
    "tf1-suffix": (
        "differ as TensorFlow 1 and 2 do: the former gives each picture or clip a tag of its own",
        "Neither program is wrong. Exclude these tags if only the rest matters.",
    ),
    "extra-scope": (
        "differ by a missing or extra name scope",
        "Check which tf.name_scope blocks enclose the summary. A tf.function drops outer ones.",
    ),
    "renamed-scope": (
        "differ in the name of a scope",
        "Give the tf.name_scope or the layer the same name in both programs.",
    ),
}
# These say where a run keeps its files or how it was interrupted, not what it computes.
_HARMLESS_FLAGS = {
    *("summaries_dir", "log_dir", "data_dir"),
    *("resume", "resume_from", "checkpoint_every", "profile"),
}


def likely_causes(
    a: Log,
    b: Log,
    runs: list[tuple[Run, Run]],
    graphed: list[tuple[Run, Run]],
    pairs: list[Pair],
    misses: list[NearMiss],
    result: Comparison,
) -> list[Cause]:
    """The first example of each code. `graphed` has the runs whose graphs are selected."""
    causes: dict[str, Cause] = {}
    of_values = list(value_causes(pairs))
    of_graphs = list(_from_graphs(graphed, pairs, result))
    recorded = list(_from_flags(a.manifest or {}, b.manifest or {})) or list(set_up_causes(runs))
    for cause in (
        *_from_damage(result),
        *recorded,
        *([] if of_values else of_graphs),  # a sum for a mean is told better by its values
        *_from_names(misses, result),
        *_from_steps(pairs),
        *training_causes(a, b, pairs),
        *of_values,
        *of_graphs,
        *_from_versions(a.manifest or {}, b.manifest or {}),
    ):
        causes.setdefault(cause.code, cause)
    return list(causes.values())


def _from_damage(result: Comparison) -> Iterator[Cause]:
    if any(d.code in ("truncated", "corrupt", "not-event-file") for d in result.differences):
        yield Cause(
            "damaged-file",
            "A file is damaged or still being written, so a part of it could not be compared.",
            "Let the run finish, copy the log again or rerun it. 'tutor inspect' says more.",
        )


def _from_graphs(
    runs: list[tuple[Run, Run]], pairs: list[Pair], result: Comparison
) -> Iterator[Cause]:
    """Where values differ, the graphs are worth a look even if nobody asked for it."""
    if not any(pair.unequal for pair in pairs) or not any(a.graphs and b.graphs for a, b in runs):
        return
    from tutor.checks.compare.graphs import compare_computations

    try:
        found = result.differences if result.graph else compare_computations(runs).differences
    except TutorError:  # they are too large, which is no reason to refuse the rest
        return
    for difference in (d for d in found if d.code == "graph-differs"):
        yield Cause(
            "graph-differs",
            f"The graphs differ: {difference.message}.",
            "Make that part the same in both programs. TensorBoard's Graphs tab shows it.",
        )


def _from_flags(a: dict[str, Any], b: dict[str, Any]) -> Iterator[Cause]:
    if changes := _changes(a.get("flags", {}), b.get("flags", {}), "--"):
        yield Cause(
            "flags-differ", f"The runs had different flags: {changes}.", "Use the same flags."
        )
    if a.get("data_checksum") and b.get("data_checksum") not in (None, a["data_checksum"]):
        yield Cause(
            "data-differs",
            "The runs read different data: the checksums in their manifests differ.",
            "Give both the same --data_dir and --fake_data.",
        )


def _from_versions(a: dict[str, Any], b: dict[str, Any]) -> Iterator[Cause]:
    if changes := _changes(a.get("versions", {}), b.get("versions", {}), ""):
        yield Cause(
            "versions-differ",
            f"The runs used different versions: {changes}.",
            "Run both in one environment, or allow for rounding with a tolerance (rtol).",
        )


def _changes(a: dict[str, Any], b: dict[str, Any], prefix: str) -> str:
    return "; ".join(
        f"{prefix}{name} is {a[name]} in {A} and {b[name]} in {B}"
        for name in a
        if name in b and a[name] != b[name] and name not in _HARMLESS_FLAGS
    )


def _from_names(misses: list[NearMiss], result: Comparison) -> Iterator[Cause]:
    for renamed in (d for d in result.differences if d.code == "run-renamed"):
        yield Cause(
            "run-name",
            f"{A}'s run '{renamed.a}' seems to be {B}'s '{renamed.b}', so they were compared.",
            f"Use one folder name in both programs, or map the runs: {renamed.a}={renamed.b}",
        )
    for miss in misses:
        for reason in miss.reasons:
            if reason in _NAME_CAUSES:
                how, fix = _NAME_CAUSES[reason]
                yield Cause(reason, f"The tags '{miss.a}' and '{miss.b}' {how}.", fix)


def _from_steps(pairs: list[Pair]) -> Iterator[Cause]:
    uneven = [pair for pair in pairs if any(pair.unshared)]
    if not uneven:
        return
    for pair in uneven:
        back = [_goes_back(track.points()) for track in (pair.a, pair.b)]
        if back[0] != back[1]:
            yield Cause(
                "steps-repeat",
                f"In {B if back[1] else A}, the steps of '{pair.a.tag}' repeat or go back.",
                "Give each attempt an empty folder, and pass a rising step to every summary.",
            )
            return
    # Over all runs together, since a loop that starts early moves steps between train and test.
    spans = [_span(pairs, side) for side in "ab"]
    if None in spans[0] + spans[1]:
        return
    (first_a, last_a), (first_b, last_b) = spans
    ranges = f"{A}'s steps run from {first_a} to {last_a}, and {B}'s from {first_b} to {last_b}"
    shifted = next((pair for pair in uneven if _is_off_by_one(pair)), None)
    if shifted or (abs(first_a - first_b) == 1 and abs(last_a - last_b) <= 1):
        if shifted:
            shift = _shift(shifted)
            when = f"{count(abs(shift), 'step')} {'later' if shift > 0 else 'earlier'}"
            ranges = f"{B} writes '{shifted.a.tag}' {when} than {A} does"
        yield Cause(
            "steps-off-by-one",
            f"The steps are off by one: {ranges}.",
            "Count from the same number in both loops: Python's range(n) is 0 to n - 1, R's "
            "seq_len(n) is 1 to n, and R's 0:n has n + 1 steps.",
        )
    elif first_a == first_b and last_a != last_b:
        yield Cause(
            "lengths-differ",
            f"One run is shorter: {ranges}.",
            "Train both for the same number of steps, and close each writer at the end.",
        )


def _goes_back(points: Iterator[tuple[int, bytes]]) -> bool:
    return any(later[0] <= earlier[0] for earlier, later in pairwise(points))


def _span(pairs: list[Pair], side: str) -> tuple[Any, Any]:
    first = last = None
    for pair in pairs:
        track = getattr(pair, side)
        if track.kind != "hparams":  # these are always at step 0
            for step, _ in track.points():
                first = step if first is None or step < first else first
                last = step if last is None or step > last else last
    return first, last


def _is_off_by_one(pair: Pair) -> bool:
    """Logged at every tenth step, a count from 0 gives 0, 10, ... and one from 1 gives 10, 20."""
    shift = _shift(pair)
    earlier = pair.a if shift > 0 else pair.b
    return abs(shift) == 1 or (
        shift != 0 and [step for step, _ in islice(earlier.points(), 2)] == [0, abs(shift)]
    )


def _shift(pair: Pair) -> int:
    """What B adds to each of A's steps, or 0 if that is not one number."""
    shifts = set()
    for a, b in zip_longest(pair.a.points(), pair.b.points()):
        shifts.add(b[0] - a[0] if a and b else 0)
        if len(shifts) > 1:
            return 0
    return shifts.pop() if shifts else 0
