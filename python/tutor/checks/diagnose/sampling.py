"""How many of a tag's points TensorBoard shows."""

from collections.abc import Iterator
from typing import NamedTuple

from tutor.checks.diagnose.findings import Finding
from tutor.checks.diagnose.headline import importance
from tutor.checks.diagnose.loaders import WITH_RUST, PythonLoader, kept_by_rust
from tutor.locales import phrase
from tutor.logs import Log, Run, Series

# The most points of a tag that the Python loader keeps, and that the Rust loader keeps.
SAMPLE_SIZES = {
    "scalars": (1000, 1000),
    "histograms": (500, 100),
    "images": (10, 10),
    "audio": (10, 10),
    "text": (10, 100),
    "pr_curves": (100, 100),
}
HISTOGRAMS_TAB = 51  # no flag changes it


class Sample(NamedTuple):
    """The counts are for the Python loader and for the Rust loader, in that order."""

    run: Run
    series: Series
    left: tuple[int, ...]  # once repeated steps and restarts have replaced points
    kept: tuple[int, ...]

    @property
    def is_cut_here(self) -> bool:
        is_histogram = self.series.plugin == "histograms"
        return self.kept[0] < self.left[0] or (is_histogram and self.kept[0] > HISTOGRAMS_TAB)


def sampling_findings(log: Log) -> Iterator[Finding]:
    samples = [sample for run in log.runs.values() for sample in _samples(run)]
    if not samples:
        return
    first = min(samples, key=lambda s: (not s.is_cut_here, importance(s.series), -len(s.series)))
    most: dict[str, int] = {}
    for plugin in SAMPLE_SIZES:
        if sizes := [len(s.series) for s in samples if s.series.plugin == plugin]:
            most[plugin] = max(sizes)
    message = _counts(first)
    others = {s.series.plugin for s in samples if s.is_cut_here} - {first.series.plugin}
    if others:
        message += f" TensorBoard also samples the {' and the '.join(sorted(others))}."
    flag = ",".join(f"{plugin}={size}" for plugin, size in most.items())
    fix = _how_to_see_more(first.series.plugin, flag)
    yield Finding("sampled", "note", first.run.name, first.series.tag, message, fix)


def _how_to_see_more(plugin: str, sizes: str) -> str:
    if plugin == "histograms":
        return phrase(
            "To see more in the Time Series tab, add --all-points to tutor board. "
            "For the command tensorboard, add --samples_per_plugin={sizes}",
            sizes=sizes,
        )
    return phrase(
        "To see more, add --all-points to tutor board. "
        "For the command tensorboard, add --samples_per_plugin={sizes}",
        sizes=sizes,
    )


def _samples(run: Run) -> Iterator[Sample]:
    loader = PythonLoader(run)
    for series in run.series.values():
        if sizes := SAMPLE_SIZES.get(series.plugin):
            least = HISTOGRAMS_TAB if series.plugin == "histograms" else min(sizes)
            if len(series) > least:
                left = len(loader.kept(series)), len(kept_by_rust(series))
                kept = tuple(map(min, left, sizes))
                if kept != left or max(kept) > least == HISTOGRAMS_TAB:
                    yield Sample(run, series, left, kept)


def _counts(sample: Sample) -> str:
    (here, there), total = sample.kept, len(sample.series)
    message = f"As tutor starts it, TensorBoard keeps {here:,} of its {total:,} points"
    if here == total:
        message = f"As tutor starts it, TensorBoard keeps all of its {total:,} points"
    elif here == sample.left[0]:
        message += ", as later ones replace those of the same step"
    if sample.series.plugin == "histograms":
        shown = min(here, HISTOGRAMS_TAB)
        message += f". The Histograms tab shows {shown}, also with --all-points"
    if here != there:
        message += f". {WITH_RUST} keeps {there:,}"
    return message + "."
