"""What the messages of all the rules have in common."""

from tutor.checks.diagnose.findings import Finding, Severity
from tutor.checks.diagnose.network.curves import Curve
from tutor.checks.diagnose.network.layers import Layer, Tensor
from tutor.text import some

SOUND_START = "Try Adam with a learning rate of 0.001"


def illness(
    code: str,
    message: str,
    fix: str,
    step: int,
    *shown_by: Curve | Tensor | None,
    layer: Layer | None = None,
    severity: Severity = "warning",
) -> Finding:
    """The message gets a last sentence on where to look, which is the first of `shown_by`."""
    first, *others = [source for source in shown_by if source is not None]
    run, tag = first.plot
    tab = "Histograms" if isinstance(first, Tensor) and "histogram" in first.sources else "Scalars"
    message += f" To see it, open '{tag}' in TensorBoard's {tab} tab."
    plots = tuple(dict.fromkeys(source.plot for source in (first, *others)))
    name = layer.name if layer else ""
    return Finding(code, severity, run, tag, message, fix, name or None, step, plots)


def number(value: float) -> str:
    """`2.30`, `254,078`, `1.20e-07`."""
    return f"{value:,.0f}" if 100 <= abs(value) < 1e9 else f"{value:#.3g}" if value else "0"


def percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%")


def also(layers: list[Layer]) -> str:
    """A sentence on the other layers with the same fault."""
    if not layers:
        return ""
    return f" The same goes for {some((layer.label for layer in layers), 3)}."
