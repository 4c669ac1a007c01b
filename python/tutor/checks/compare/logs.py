"""Compare two logs: damage first, then runs, tags and graphs, then the points."""

from collections.abc import Iterator

from tutor.checks.compare.options import GRAPH, Options
from tutor.checks.compare.pairing import NearMiss, pair_runs, run_mapping
from tutor.checks.compare.points import Pair, compare_points
from tutor.checks.compare.result import Comparison, Difference
from tutor.checks.compare.runs import compare_run_metadata, compare_scopes, compare_tags, scopes_of
from tutor.checks.compare.sides import A, B, name_sides
from tutor.errors import TutorError
from tutor.logs import Log, Run
from tutor.logs.set_up import has_set_up
from tutor.patterns import matches
from tutor.text import count, printable, some_quoted


def compare_logs(
    a: Log, b: Log, options: Options, names: tuple[str, str] = ("A", "B")
) -> Comparison:
    """Raises TutorError where a match would mean nothing, as with two empty logs."""
    _refuse_empty(a, b, options, names)
    result = Comparison(a.path, b.path, options.level, options.rtol, options.atol)
    result.graph = bool(options.graph)
    found = result.differences
    found += [*_damage(A, a), *_damage(B, b)]
    pairs: list[Pair] = []
    misses: list[NearMiss] = []
    run_pairs = _pair_runs(a, b, options, found)
    if options.graph:
        from tutor.checks.compare.graphs import compare_computations  # it loads NumPy

        computations = compare_computations(run_pairs)
        found += computations.differences
        result.notes += computations.notes
        result.compared["ops"] = computations.ops
    for run_a, run_b in run_pairs:
        pairs += compare_tags(run_a, run_b, options, found, misses)
        if options.selects(GRAPH):
            found += compare_scopes(run_a, run_b, options)
            result.compared["scopes"] += len(scopes_of(run_a, options) & scopes_of(run_b, options))
        found += compare_run_metadata(run_a, run_b, options)
    if options.level != "tags":
        found += _compare_all_points(pairs, options)
        if not found and pairs and not any(pair.shared for pair in pairs):
            raise TutorError(
                "Restarts replace every point of both logs: nothing is left to compare."
            )
    result.compared.update(
        runs=len(run_pairs), tags=len(pairs), points=sum(pair.shared for pair in pairs)
    )
    result.notes += [*_notes(A, a, [p.a for p in pairs]), *_notes(B, b, [p.b for p in pairs])]
    result.notes += _one_sided_records(run_pairs)
    if options.tags or options.exclude:
        result.notes.append("Only the selected tags were compared.")
    if found:
        from tutor.checks.compare.causes import likely_causes

        graphed = run_pairs if options.selects(GRAPH) else []
        result.causes = likely_causes(a, b, run_pairs, graphed, pairs, misses, result)
    name_sides(result, names)
    return result


def _names(run: Run) -> list[str]:
    """All that tag patterns can select."""
    return [*run.series, *run.run_metadata, *([GRAPH] if run.graphs else [])]


def _refuse_empty(a: Log, b: Log, options: Options, sides: tuple[str, str]) -> None:
    for log in (a, b):
        if not log.runs:
            raise TutorError(
                f"'{printable(log.path)}' holds no event files (names with 'tfevents' in them). "
                "Name the folder that the program wrote its log to."
            )
    if a.is_empty and b.is_empty:
        damage = next(iter([*_damage(sides[0], a), *_damage(sides[1], b)]), None)
        why = printable(damage.message) + "." if damage else "Was each writer flushed or closed?"
        raise TutorError(f"Neither log holds a summary or a graph to compare. {why}")
    names = dict.fromkeys(
        name for log in (a, b) for run in log.runs.values() for name in _names(run)
    )
    for pattern in options.tags:
        if not any(matches(name, pattern) for name in names):
            raise TutorError(
                f"No tag matches '{printable(pattern)}'. A pattern covers the whole tag, as in "
                f"'*loss*'. The logs have {some_quoted(names)}."
            )
    if not any(map(options.selects, names)):
        raise TutorError("The patterns leave no tag to compare. Exclude fewer.")


def _damage(side: str, log: Log) -> Iterator[Difference]:
    for run in log.runs.values():
        for file in run.files:
            if file.damage:
                code, offset, reason = file.damage
                message = f"{side}'s file {file.path} cannot be read from byte {offset}: {reason}"
                yield Difference(code, message, run.name)


def _pair_runs(a: Log, b: Log, options: Options, found: list[Difference]) -> list[tuple[Run, Run]]:
    partners = run_mapping(options.runs, list(a.runs), list(b.runs))
    taken = set(partners.values())
    partners |= {n: n for n in a.runs if n in b.runs and n not in partners and n not in taken}

    def singles(log: Log, paired: set[str]) -> list[str]:
        """With tag patterns, a run that holds no selected tag is of no interest."""
        filtered = options.tags or options.exclude
        return [
            name
            for name, run in log.runs.items()
            if name not in paired and (not filtered or any(map(options.selects, _names(run))))
        ]

    only_a, only_b = singles(a, set(partners)), singles(b, set(partners.values()))
    sole_runs = len(a.runs) == len(b.runs) == len(only_a) == len(only_b) == 1
    for name_a, name_b in [(only_a[0], only_b[0])] if sole_runs else pair_runs(only_a, only_b):
        partners[name_a] = name_b
        only_a.remove(name_a)
        only_b.remove(name_b)
        message = f"{B} calls this run '{name_b}'"
        found.append(Difference("run-renamed", message, name_a, a=name_a, b=name_b))
    found += [Difference("run-missing", f"only {A} has this run", name, a=name) for name in only_a]
    found += [Difference("run-missing", f"only {B} has this run", name, b=name) for name in only_b]
    return [(a.runs[name], b.runs[partners[name]]) for name in a.runs if name in partners]


def _compare_all_points(pairs: list[Pair], options: Options) -> list[Difference]:
    """The earliest step first; within a step, scalars first, since they are easiest to read."""
    found = [(pair, difference) for pair in pairs for difference in compare_points(pair, options)]
    found.sort(key=lambda item: (item[1].step, item[0].a.kind != "scalar"))
    return [difference for _, difference in found]


def _one_sided_records(runs: list[tuple[Run, Run]]) -> list[str]:
    sides = {A if has_set_up(a) else B for a, b in runs if has_set_up(a) != has_set_up(b)}
    note = "Only {} has a record of its set-up and progress, so that was not compared."
    return [note.format(side) for side in sorted(sides)]


def _notes(side: str, log: Log, tracks: list) -> Iterator[str]:
    if replaced := sum(track.replaced() for track in tracks):
        yield f"{side} was resumed. Left out: {count(replaced, 'point')} that a restart replaced."
    for file in (file for run in log.runs.values() for file in run.files if file.copy_of):
        yield f"{side}'s file {file.path} is a copy of another, and was left out."
    if log.manifest and log.manifest.get("finished") is False:
        yield f"{side}'s manifest says that its run has not finished."
    for path in log.unreadable_manifests:
        yield f"{side}'s manifest {path} cannot be read."
