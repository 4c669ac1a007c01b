"""Read one check of a rubric, whatever its subject."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from tutor.classroom.rubric import (
    comparison_checks,
    file_checks,
    graph_checks,
    measures,
    run_checks,
    runs,
    summary_checks,
)
from tutor.classroom.rubric.check import Criterion, Fields, Work
from tutor.classroom.rubric.nodes import YamlNode

_COMMON = ["hint", "says", "worth", "hidden"]
_OF_WHOLE_CHECKS = ("worth", "hidden", "by_hand")


def read_check(node: YamlNode, *, is_choice: bool = False) -> Criterion:
    for key, _ in node.entries():
        if is_choice and key.text() in _OF_WHOLE_CHECKS:
            key.fail(f"'{key.text()}' cannot stand in a choice. Move it up, beside 'either'.")
    subject = _subject_of(node, _SUBJECTS)
    read, own_keys = _SUBJECTS[subject]
    fields = node.fields([subject, *own_keys, *_COMMON], f"this {subject} check")
    check = read(fields)
    return replace(
        check,
        says=words(fields, "says") or check.says,
        hint=words(fields, "hint") or check.hint,
        worth=fields["worth"].amount() if "worth" in fields else None,
        hidden="hidden" in fields and fields["hidden"].truth(),
        node=node,
    )


def words(fields: Fields, key: str) -> str:
    """Optional prose, on one line."""
    is_given = key in fields and not fields[key].is_empty
    return " ".join(fields[key].text().split()) if is_given else ""


Subjects = dict[str, tuple[Callable[[Fields], Criterion], list[str]]]


def _subject_of(node: YamlNode, subjects: Subjects) -> str:
    keys = [key for key, _ in node.entries()]
    named = [key for key in keys if key.text() in subjects]
    if len(named) > 1 and {"same", "different"} & {key.text() for key in named}:
        named = [key for key in named if key.text() != "graph"]  # there it is an option
    if len(named) > 1:
        first, second = named[0].text(), named[1].text()
        named[1].fail(f"this check has both '{first}' and '{second}'. Start a new one with '-'.")
    if not named:
        known = {*_COMMON, *(key for _, keys in subjects.values() for key in keys)}
        for key in keys:
            if key.text() not in known:
                key.choice(subjects, "something that a check can look at")
        node.fail(f"this check has no subject. Add one of: {', '.join(subjects)}.")
    return named[0].text()


def _read_either(fields: Fields) -> Criterion:
    choices = [read_check(item, is_choice=True) for item in fields["either"].items()]

    def faults(work: Work) -> Iterator[str]:
        found = [choice.find_faults(work) for choice in choices]
        if all(found):
            told = found[:1] if words(fields, "says") else found  # `says` names no other choice
            yield from dict.fromkeys(first for first, *_ in told)

    says = "; or ".join(choice.says for choice in choices)
    curves = tuple(curve for choice in choices for curve in choice.curves)
    lacks_curves = any(choice.lacks_curves for choice in choices)
    return Criterion(says, faults, choices[0].hint, curves, lacks_curves=lacks_curves)


def _read_by_hand(fields: Fields) -> Criterion:
    name = words(fields, "by_hand")
    if not name or name.lower() in ("true", "yes", "false", "no"):
        fields["by_hand"].fail("give this mark a short name, as in 'by_hand: explanation'.")
    if "worth" not in fields:
        fields["by_hand"].fail("say the most that this mark can be, as in 'worth: 2'.")
    return Criterion(name, lambda work: ["it is marked by hand"], by_hand=name)


_SUBJECTS: Subjects = {
    "runs": (run_checks.read_runs, ["count"]),
    **{
        kind: (partial(summary_checks.read_summary, kind), summary_checks.keys(kind))
        for kind in measures.BY_KIND
    },
    "graph": (graph_checks.read_graph, runs.KEYS),
    "hparams": (run_checks.read_hparams, [*runs.KEYS, "distinct"]),
    "projector": (file_checks.read_projector, file_checks.PROJECTOR_MEASURES),
    "file": (file_checks.read_file, ["count", "content"]),
    "same": (partial(comparison_checks.read_comparison, "same"), comparison_checks.KEYS),
    "different": (partial(comparison_checks.read_comparison, "different"), comparison_checks.KEYS),
    "inspect": (run_checks.read_inspect, [*runs.KEYS, "allow"]),
    "either": (_read_either, []),
    "by_hand": (_read_by_hand, []),
}
