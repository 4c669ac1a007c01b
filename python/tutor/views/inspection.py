"""What `inspect_log` found, as text and as JSON. Only the text follows the session's locale."""

import re
import shutil
import textwrap
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from tutor.checks.diagnose.findings import ILLNESSES, SEVERITIES, Finding, is_healthy
from tutor.checks.diagnose.titles import TITLES
from tutor.locales import current_locale, joined, later, paired, phrase, say, sentences, shown
from tutor.text import count, first_few, printable, some_quoted

SHOWN_PER_CODE = 5
SHOWN_RUNS = 4
SHOWN_ROWS = 12  # of a run's tags
FINDING_FIELDS = ("code", "severity", "run", "tag", "message", "fix", "layer", "step", "explains")
_OF_LEARNING = {"at-chance", "not-learning", "rate-too-low"}
_SEVERITY_WORDS = {"error": later("error"), "warning": later("warning"), "note": later("note")}
_TALLIES = {
    "error": later("errors: {number:,}"),
    "warning": later("warnings: {number:,}"),
    "note": later("notes: {number:,}"),
}


class Entry(NamedTuple):
    """One fault, which several runs may have."""

    finding: Finding
    others: list[str]  # the other runs

    @property
    def remarks(self) -> list[str]:
        remarks = []
        if self.finding.explains:
            codes = ", ".join(self.finding.explains)
            remarks.append(phrase("This also explains: {codes}.", codes=codes))
        if self.others:
            runs = some_quoted(self.others, 3)
            english = f"The same fault is in {count(len(self.others), 'more run')}: {runs}."
            remarks.append(paired(english, say("Also found in: {runs}.", runs=runs)))
        return remarks


@dataclass(repr=False)
class Inspection:
    """Prints as `tutor inspect` does. docs/inspect.md describes the fields."""

    log: str
    runs: list[dict[str, Any]]
    findings: list[Finding]
    judged: list[dict[str, Any]]
    not_judged: list[dict[str, Any]]
    projector_configs: list[str]

    @property
    def healthy(self) -> bool:
        """True when there are no errors and no warnings."""
        return is_healthy(self.findings)

    @property
    def verdict(self) -> str:
        findings = [entry.finding for entry in self.entries]
        return _verdict(findings, self.is_judged, complete=not self.not_judged)

    @property
    def is_judged(self) -> bool:
        """The log shows whether a network learns. Without that, nothing in it is called healthy."""
        return any(item["code"] in _OF_LEARNING for item in self.judged)

    @property
    def entries(self) -> list[Entry]:
        """Findings are one fault if they start with the same words, but for names and numbers."""
        groups: dict[tuple[str, ...], list[Finding]] = {}
        for finding in self.findings:
            words = re.sub(r"'[^']*'|-?\d[\d.,]*(e[+-]\d+)?", "", finding.message).split()
            groups.setdefault((finding.code, finding.severity, *words[:6]), []).append(finding)
        entries = []
        for first, *rest in groups.values():
            others = dict.fromkeys(f.run for f in rest if f.run and f.run != first.run)
            entries.append(Entry(first, list(others)))
            entries += [Entry(finding, []) for finding in rest if finding.run == first.run]
        return entries

    @property
    def coverage(self) -> list[str]:
        """Sentences on what was judged, and on what to log for the rest."""
        judged = ", ".join(item["code"] for item in self.judged)
        if judged:
            told = [
                phrase(
                    "Judged: the files, steps and values; in the network, {codes}.", codes=judged
                )
            ]
        else:
            told = [phrase("Judged: the files, steps and values.")]
        every_run = {run for item in self.judged + self.not_judged for run in item["runs"]}
        groups: dict[tuple[str, str], list[str]] = {}
        for item in self.not_judged:
            runs = "" if set(item["runs"]) == every_run else some_quoted(item["runs"], 3)
            groups.setdefault((runs, item["advice"]), []).append(item["code"])
        for (runs, advice), codes in groups.items():
            told.append(sentences(_not_judged(", ".join(codes), runs), phrase(advice)))
        return told

    def __repr__(self) -> str:
        verdict = shown(self.verdict)
        lines = [f"{printable(self.log)}: {verdict}"]
        for code, group in groupby(self.entries, key=lambda entry: entry.finding.code):
            rest = "... and {} more " + f"{code}; --json lists all."
            for told in first_few(map(_entry_text, group), SHOWN_PER_CODE, rest):
                lines += ["", told]
        lines += ["", *(line for text in self.coverage for line in _wrapped(text, first=""))]
        for run in self.runs[:SHOWN_RUNS]:
            lines += ["", *_run_lines(run)]
        if len(self.runs) > SHOWN_RUNS:
            more = count(len(self.runs) - SHOWN_RUNS, "more run")
            lines += ["", f"... and {more}; --json lists all."]
        for path in self.projector_configs:
            lines += ["", f"It holds data for the Projector tab: {printable(path)}"]
        return "\n".join([*lines, "", verdict])  # again, as a terminal shows the end


def as_json(inspection: Inspection) -> dict[str, Any]:
    return {
        "format": "tutor-inspect",
        "version": 1,
        "log": inspection.log,
        "healthy": inspection.healthy,
        "runs": inspection.runs,
        "findings": [
            {name: getattr(finding, name) for name in FINDING_FIELDS}
            | {"explains": list(finding.explains)}
            for finding in inspection.findings
        ],
        "verdict": inspection.verdict,
        "judged": inspection.judged,
        "not_judged": inspection.not_judged,
    }


def _verdict(findings: list[Finding], is_judged: bool, complete: bool) -> str:
    """`complete` says that every illness could be judged."""
    tally = _tally(findings)
    ill = [finding for finding in findings if finding.code in ILLNESSES]
    if not is_healthy(findings):
        # Translators: {tally} is a list such as "errors: 1, notes: 2".
        verdict = phrase("The log has problems: {tally}.", tally=tally)
        if len(ill) > 1 and ill[0] is findings[0]:
            return sentences(verdict, phrase("Start with {code}.", code=ill[0].code))
        return verdict
    if not is_judged:
        doubt = phrase("Cannot tell whether a network learns here.")
        if tally:
            return sentences(doubt, phrase("The files have no problems ({tally}).", tally=tally))
        return sentences(doubt, phrase("The files have no problems."))
    if ill:
        codes = list(dict.fromkeys(finding.code for finding in ill))
        return phrase(
            "The log has no errors or warnings, but read about {codes} ({tally}).",
            codes=paired(" and ".join(codes), ", ".join(codes)),
            tally=tally,
        )
    return _healthy(tally, complete)


def _healthy(tally: str, complete: bool) -> str:
    if complete and tally:
        return phrase("The log is healthy ({tally}).", tally=tally)
    if complete:
        return phrase("The log is healthy.")
    if tally:
        return phrase("The log is healthy, as far as it could be judged ({tally}).", tally=tally)
    return phrase("The log is healthy, as far as it could be judged.")


def _tally(findings: list[Finding]) -> str:
    """`1 error, 2 notes`. Its translation needs no plural."""
    counts = Counter(finding.severity for finding in findings)
    parts = [
        paired(count(counts[name], name), say(_TALLIES[name], number=counts[name]))
        for name in SEVERITIES
        if counts[name]
    ]
    return joined(parts, ", ")


def _not_judged(codes: str, runs: str) -> str:
    if runs:
        return phrase("Not judged in {runs}: {codes}.", runs=runs, codes=codes)
    return phrase("Not judged: {codes}.", codes=codes)


def _wrapped(text: str, first: str = "  ") -> list[str]:
    return textwrap.wrap(
        printable(shown(text)),
        width=max(40, min(100, shutil.get_terminal_size().columns - 1)),
        initial_indent=first,
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )


def _run_lines(run: dict[str, Any]) -> list[str]:
    files, tags = count(len(run["files"]), "event file"), count(len(run["tags"]), "tag")
    rows = _tag_rows(run["tags"])
    rows += [("graph", count(g["nodes"], "node"), g["form"], g["tag"]) for g in run["graphs"]]
    if traces := run["run_metadata"]:
        names = traces if len(traces) < 4 else [traces[0], "...", traces[-1]]
        rows.append(("metadata", count(len(traces), "trace"), "", ", ".join(names)))
    cells = [[printable(cell) for cell in row] for row in rows]
    a, b, c = (min(40, max((len(row[i]) for row in cells), default=0)) for i in range(3))
    table = [f"  {kind:{a}}  {size:>{b}}  {steps:{c}}  {tag}" for kind, size, steps, tag in cells]
    return [f"Run '{printable(run['name'])}': {files}, {tags}", *table]


def _tag_rows(tags: list[dict[str, Any]]) -> list[tuple[str, str, str, str]]:
    """A long list gets one row for each large scope, and is then cut short."""
    scopes: dict[str, list[dict[str, Any]]] = {}
    for tag in tags:
        scopes.setdefault(tag["tag"].split("/")[0], []).append(tag)
    folded = {name: s for name, s in scopes.items() if len(tags) > SHOWN_ROWS and len(s) > 4}
    rows = [
        (
            tag["plugin"] or "other" if tag["kind"] == "other" else tag["kind"],
            count(tag["points"], "point"),
            step_range(tag),
            tag["tag"],
        )
        for tag in tags
        if tag["tag"].split("/")[0] not in folded
    ]
    for name, group in folded.items():
        first, last = min(t["first_step"] for t in group), max(t["last_step"] for t in group)
        steps = step_range({"first_step": first, "last_step": last})
        rows.append(("scope", count(len(group), "tag"), steps, f"{name}/"))
    if folded or len(rows) > SHOWN_ROWS:
        return [*rows[:SHOWN_ROWS], ("", "", "", "(--json lists every tag)")]
    return rows


def step_range(tag: dict[str, Any]) -> str:
    first, last = tag["first_step"], tag["last_step"]
    return f"step {first}" if first == last else f"steps {first} to {last}"


def _entry_text(entry: Entry) -> str:
    finding = entry.finding
    heading = f"{say(_SEVERITY_WORDS[finding.severity])}: {finding.code}"
    if current_locale():
        heading += f", {say(TITLES[finding.code])}"
    places = []
    if finding.run:
        places.append(say("run '{name}'", name=printable(finding.run)))
    if finding.tag:
        places.append(say("tag '{name}'", name=printable(finding.tag)))
    if places:
        heading += f" ({', '.join(places)})"
    texts = [finding.message, say("Fix: {fix}", fix=finding.fix), *entry.remarks]
    return "\n".join([heading, *(line for text in texts for line in _wrapped(text))])
