"""Compare what two runs hold: tags and their kinds, name scopes, and run metadata."""

from collections.abc import Iterator
from itertools import accumulate

from tutor.checks.compare.options import GRAPH, Options
from tutor.checks.compare.pairing import NearMiss, pair_tags, unnumbered
from tutor.checks.compare.points import Pair
from tutor.checks.compare.result import Difference
from tutor.checks.compare.sides import A, B
from tutor.checks.compare.tracks import Track, fold_tf1_media, tracks_of
from tutor.logs import Run, set_up


def compare_tags(
    a: Run, b: Run, options: Options, found: list[Difference], misses: list[NearMiss]
) -> list[Pair]:
    """Adds to `found` and `misses`, and gives the pairs whose points can be compared."""
    skipped = _of_the_record(a, b)
    left, right = (
        {t: track for t, track in tracks_of(run).items() if options.selects(t) and t not in skipped}
        for run in (a, b)
    )
    partners = [(left.pop(tag), right.pop(tag)) for tag in list(left) if tag in right]
    left, right = fold_tf1_media(left), fold_tf1_media(right)
    for miss in pair_tags(list(left), list(right)):
        partners.append((left.pop(miss.a), right.pop(miss.b)))
        misses.append(miss)
        message = f"{B} calls this tag '{miss.b}'"
        found.append(Difference("tag-renamed", message, a.name, miss.a, a=miss.a, b=miss.b))
    for side, tracks in ((A, left), (B, right)):
        for track in (each for first in tracks.values() for each in (first, *first.siblings)):
            found.append(_one_sided("tag-missing", side, track.kind, a.name, track.tag))
    pairs = []
    for x, y in partners:
        if x.kind != y.kind:
            message = f"its kind is {x.kind} in {A} and {y.kind} in {B}"
            found.append(Difference("kind-differs", message, a.name, x.tag, a=x.kind, b=y.kind))
            continue
        pairs.append(Pair(a.name, x, y))
        if options.level == "values" and _settings(x) != _settings(y):
            message = "the settings that it stores for its plugin differ"
            found.append(Difference("values-differ", message, a.name, x.tag))
    return pairs


def _of_the_record(a: Run, b: Run) -> tuple[str, ...]:
    """The set-up explains a difference, but it is none, as no tolerance could apply to its text."""
    if set_up.has_set_up(a) != set_up.has_set_up(b):
        return set_up.TAGS
    return (set_up.TAG,) if set_up.has_set_up(a) else ()


def _settings(track: Track) -> bytes:
    """An unknown plugin may keep its data in the metadata."""
    return track.series.content if track.series.kind == "other" else b""


def scopes_of(run: Run, options: Options) -> set[str]:
    """Where the ops are compared too, a scope that TensorFlow named or numbered says nothing."""
    if not options.graph:
        return run.scopes
    ops = {node.name for graph in run.graphs for node in graph.nodes}
    return {
        unnumbered(scope)
        for scope in run.scopes
        if ops.isdisjoint(accumulate(scope.split("/"), "{}/{}".format))  # as the `mul` of `mul/y`
    }


def compare_scopes(a: Run, b: Run, options: Options) -> Iterator[Difference]:
    for side, run in ((A, a), (B, b)):
        if not all(graph.readable for graph in run.graphs):
            yield Difference("corrupt", f"{side}'s graph cannot be decoded", a.name, GRAPH)
    if bool(a.graphs) != bool(b.graphs):
        side = A if a.graphs else B
        yield Difference("graph-missing", f"only {side} has a graph", a.name, GRAPH)
        return
    left, right = scopes_of(a, options), scopes_of(b, options)
    for side, only in ((A, left - right), (B, right - left)):
        for scope in sorted(only):
            if scope.rpartition("/")[0] not in only:  # its inner scopes go without saying
                message = f"only {side} has the name scope '{scope}'"
                has = (scope, None) if side == A else (None, scope)
                yield Difference("scope-missing", message, a.name, GRAPH, None, *has)


def compare_run_metadata(a: Run, b: Run, options: Options) -> Iterator[Difference]:
    """By presence only. Level tags ignores steps, so it forgives a run that ended before then."""
    for side, run, other in ((A, a, b), (B, b, a)):
        lacking = [
            t for t in run.run_metadata if t not in other.run_metadata and options.selects(t)
        ]
        if lacking and options.level == "tags" and other.series:
            chunks = (chunk for series in other.series.values() for chunk in series.chunks())
            reached = max(max(chunk.steps) for chunk in chunks)
            lacking = [tag for tag in lacking if run.run_metadata[tag].steps[0] <= reached]
        for tag in lacking:
            yield _one_sided("run-metadata-missing", side, "run metadata", a.name, tag)


def _one_sided(code: str, side: str, kind: str, run: str, tag: str) -> Difference:
    has = (kind, None) if side == A else (None, kind)
    return Difference(code, f"only {side} has this {kind}", run, tag, None, *has)
