"""Walk two tracks side by side."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tutor.checks.compare.options import Options
from tutor.checks.compare.result import Difference
from tutor.checks.compare.sides import A, B
from tutor.checks.compare.tracks import Point, Track
from tutor.checks.compare.values import contrast, differ
from tutor.text import count


@dataclass
class Pair:
    """A tag of A and its partner in B, and what walking them found."""

    run: str
    a: Track
    b: Track
    shared: int = 0  # points at a step that both have
    unequal: int = 0
    first_unequal: int | None = None  # a step
    unshared: list[int] = field(default_factory=lambda: [0, 0])  # points that only A, only B has

    def aligned(self) -> Iterator[tuple[Point | None, Point | None]]:
        """Points of the same step together, and the others alone, in the order of writing."""
        left, right = self.a.points(), self.b.points()
        a, b = next(left, None), next(right, None)
        while a or b:
            if a and b and a[0] == b[0]:
                yield a, b
                a, b = next(left, None), next(right, None)
            elif a and (not b or a[0] < b[0]):
                yield a, None
                a = next(left, None)
            else:
                yield None, b
                b = next(right, None)


def compare_points(pair: Pair, options: Options) -> list[Difference]:
    """At most one difference for the steps and one for the values. Fills in the pair's counts."""
    kind, check_values = pair.a.series.kind, options.level == "values"
    first_alone = found = None
    shared = 0
    for a, b in pair.aligned():
        if a and b:
            shared += 1
            if a[1] != b[1] and check_values and differ(kind, a[1], b[1], options):
                pair.unequal += 1
                if found is None:
                    pair.first_unequal, found = a[0], contrast(kind, a[1], b[1], options)
        else:
            pair.unshared[a is None] += 1
            first_alone = first_alone or (a and a[0], b and b[0])
    pair.shared = shared
    differences = []
    if first_alone:
        differences.append(_steps_difference(pair, *first_alone))
    if found:
        message = f"{pair.unequal:,} of {count(shared, 'value')} differ"
        message += "s" if pair.unequal == 1 else ""
        message += f", first at step {pair.first_unequal}"
        message += f" in {found.where}" if found.where else ""
        place = (pair.run, pair.a.tag, pair.first_unequal)
        differences.append(Difference("values-differ", message, *place, found.a, found.b))
    return differences


def _steps_difference(pair: Pair, step_a: int | None, step_b: int | None) -> Difference:
    step = step_b if step_a is None else step_a
    sides = [
        f"{name} has {count(number, 'point')} that {other} lacks"
        for name, other, number in zip((A, B), (B, A), pair.unshared, strict=True)
        if number
    ]
    message = f"{' and '.join(sides)}, first at step {step}"
    times = [sum(point[0] == step for point in track.points()) for track in (pair.a, pair.b)]
    a, b = (count(number, "point") if number else "no point" for number in times)
    return Difference("steps-differ", message, pair.run, pair.a.tag, step, a, b)
