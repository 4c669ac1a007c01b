"""Name what is wrong with the network that wrote a log: facts first, then a rule for each fault."""

from itertools import islice
from typing import NamedTuple

from tutor.checks.diagnose.findings import ILLNESSES, SEVERITIES, Finding
from tutor.checks.diagnose.network.evidence import Evidence, read_evidence
from tutor.checks.diagnose.network.layers import Tensor
from tutor.checks.diagnose.network.needs import lacks
from tutor.checks.diagnose.network.table import HARMLESS_IF_SOLVED, RULES, Rule
from tutor.checks.diagnose.network.wording import Observation
from tutor.checks.diagnose.values import non_finite
from tutor.locales import phrase, sentences
from tutor.logs import Log, set_up
from tutor.logs.set_up import Language, SetUp


class Examination(NamedTuple):
    findings: list[Finding]  # for each training, causes come before what they may have caused
    judged: dict[str, list[str]]  # the runs, by code
    not_judged: dict[tuple[str, str], list[str]]  # the runs, by code and by what to do about it


def examine(log: Log) -> Examination:
    result = Examination([], {}, {})
    for evidence in read_evidence(log) or [Evidence([])]:
        lacking = {rule: lacks(rule.needs, evidence) for rule in RULES}
        findings = _findings(evidence, [rule for rule in RULES if not lacking[rule]])
        result.findings.extend(findings)
        named = {code for finding in findings for code in (finding.code, *finding.explains)}
        runs = [run.name for run in evidence.runs]
        for code in ILLNESSES:
            advice = next((lacking[r] for r in RULES if r.code == code and lacking[r]), None)
            if advice and code not in named:
                result.not_judged.setdefault((code, advice), []).extend(runs)
            else:
                result.judged.setdefault(code, []).extend(runs)
    return result


def certain_mistakes(record: SetUp, language: Language) -> list[Finding]:
    """What the set-up shows before there is any training."""
    return _findings(Evidence([], record, language), [rule for rule in RULES if rule.is_certain])


def _findings(evidence: Evidence, rules: list[Rule]) -> list[Finding]:
    """Each cause absorbs the later findings that it explains."""
    rules = [rule for rule in rules if not (rule.code in HARMLESS_IF_SOLVED and evidence.is_solved)]
    seen = [(rule, observed) for rule in rules for observed in islice(rule.test(evidence), 1)]
    found = [(rule, _finding(rule.code, observed, evidence)) for rule, observed in seen]
    broken = [finding for run in evidence.runs for finding in non_finite(run)]
    if evidence.is_range_test:  # it may well end in NaN
        broken = [finding._replace(severity="note") for finding in broken]
    waiting: list[tuple[Rule | None, Finding]] = [*found, *((None, each) for each in broken)]
    kept = []
    while waiting:
        rule, cause = waiting.pop(0)
        explains = (rule.code, *rule.explains) if rule and cause.severity != "note" else ()
        symptoms = [finding for _, finding in waiting if finding.code in explains]
        if rule and rule.needs_a_symptom and all(s.severity == "note" for s in symptoms):
            continue
        waiting = [(other, finding) for other, finding in waiting if finding not in symptoms]
        kept.append(_with_symptoms(cause, [s for s in symptoms if s.code != cause.code]))
    return kept


def _finding(code: str, observed: Observation, evidence: Evidence) -> Finding:
    """The message gets a last sentence on where to look."""
    message, fix = observed.sentences(evidence.language)
    sources = observed.shown_by
    plots = tuple(dict.fromkeys(source.plot for source in sources))
    if sources:
        run, tag = plots[0]
        has_buckets = isinstance(sources[0], Tensor) and "histogram" in sources[0].sources
        tab = "Histograms" if has_buckets else "Scalars"
        where = phrase("To see it, open '{tag}' in TensorBoard's {tab} tab.", tag=tag, tab=tab)
        message = sentences(message, where)
    else:
        run, tag = evidence.runs[0].name if evidence.runs else "", set_up.TAG
    return Finding(
        code, observed.severity, run, tag, message, fix, observed.layer, observed.step, plots
    )


def _with_symptoms(cause: Finding, symptoms: list[Finding]) -> Finding:
    plots = [plot for each in (cause, *symptoms) for plot in each.plots]
    return cause._replace(
        severity=min((each.severity for each in (cause, *symptoms)), key=SEVERITIES.index),
        explains=tuple(dict.fromkeys(s.code for s in symptoms if s.severity != "note")),
        plots=tuple(dict.fromkeys(plots)),
    )
