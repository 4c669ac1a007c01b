"""Pictures that came out white, black or clipped, because their numbers were on another scale.

A log holds the finished PNG and not the numbers, so the rules go by what clipping leaves behind.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from tutor.checks.diagnose.findings import Finding, Severity, likewise
from tutor.checks.diagnose.writers import advice, writer_of
from tutor.locales import later, phrase, sentences
from tutor.logs import Run, Series

if TYPE_CHECKING:
    import numpy as np


class ImageFault(NamedTuple):
    severity: Severity
    message: str
    remedy: str


_RESCALE = later("Scale the numbers first: (x - min) / (max - min).")
_CLIPPED = "Standardised numbers look like this: those below 0 turn black, those above 1 white."
# The worst comes first.
WHITE = ImageFault(
    "warning",
    "Its pictures are white, but for the darkest spots. Floats from 0 to 255 look like this, "
    "as every number above 1 turns white.",
    later("Divide floats from 0 to 255 by 255."),
)
BLACK = ImageFault(
    "warning",
    "Its pictures are black. The numbers were negative or nearly 0, were floats from 0 to 1 cast "
    "to integers, or were integers of a type other than uint8.",
    _RESCALE,
)
CLIPPED = ImageFault("warning", f"The colours of its pictures are clipped. {_CLIPPED}", _RESCALE)
PERHAPS_CLIPPED = ImageFault("note", f"Its pictures may be clipped. {_CLIPPED}", _RESCALE)
_FAULTS = [WHITE, BLACK, CLIPPED, PERHAPS_CLIPPED]
_MOST_PICTURES = 4  # of a step


def image_findings(run: Run) -> Iterator[Finding]:
    faults = {
        tag: fault
        for tag, series in run.series.items()
        if series.kind == "image" and not _shows_weights(run, tag) and (fault := _fault(series))
    }
    if not faults:
        return
    tag = min(faults, key=lambda tag: _FAULTS.index(faults[tag]))
    severity, message, remedy = faults[tag]
    message += likewise(sum(fault == faults[tag] for fault in faults.values()))
    if others := [other for other in faults if faults[other] != faults[tag]]:
        message += f" The pictures of '{others[0]}' look wrongly scaled too."
    fix = sentences(_ranges(run), phrase(remedy))
    yield Finding("blank-image", severity, run.name, tag, message, fix)


def _ranges(run: Run) -> str:
    if call := advice(run, tensorflow="tf.summary.image()", pytorch="add_image()", other=""):
        return phrase(
            "For {call}, floats must lie from 0 to 1, and uint8 from 0 to 255.", call=call
        )
    return phrase("For the writer, floats must lie from 0 to 1, and uint8 from 0 to 255.")


def _shows_weights(run: Run, tag: str) -> bool:
    """Keras's write_images=True logs weights as they are, so they are dark by design."""
    return writer_of(run) == "keras" and (
        tag.endswith("/image") or any(word in tag for word in ("kernel", "bias"))
    )


def _fault(series: Series) -> ImageFault | None:
    """One that is there from first to last: a model's early outputs may well be blank."""
    faults = []
    for index in dict.fromkeys([len(series) - 1, 0, len(series) // 2]):
        if not (fault := _fault_at(series, index)):
            return None
        faults.append(fault)
    return faults[0]


def _fault_at(series: Series, index: int) -> ImageFault | None:
    import numpy as np

    from tutor.logs.media import picture

    opened = (picture(image.encoded) for image in (series.value(index) or [])[:_MOST_PICTURES])
    pictures = [np.asarray(each.convert("RGB")).reshape(-1, 3) for each in opened if each]
    if not pictures:
        return None
    pixels = np.concatenate(pictures)  # one row for each pixel
    if pixels.max() <= 3:
        return BLACK
    return WHITE if _is_washed_out(pixels) else _clipping(pixels[:: 1 + len(pixels) // 100_000])


def _is_washed_out(pixels: "np.ndarray") -> bool:
    """Only the pixels that were 0 stay dark. They are specks, where a drawing has strokes."""
    import numpy as np

    white = pixels == 255
    if white.mean() < 0.5 or (white | (pixels == 0)).mean() < 0.99:
        return False
    ink = ~white.all(axis=1)
    edges = (ink[1:] != ink[:-1]).sum()
    if white.mean() >= 0.99 and edges >= ink.sum():
        return True
    # A photograph's shadows reach 0 in one channel or two, which leaves specks of pure colours.
    return edges >= 0.15 * ink.sum() and len(np.unique(white[ink] @ [1, 2, 4])) >= 5


def _clipping(pixels: "np.ndarray") -> ImageFault | None:
    """Standardising puts about half of the numbers below 0, and a sixth above 1."""
    import numpy as np

    low, high = pixels == 0, pixels == 255
    between = pixels[~low & ~high]
    is_piled = low.mean(axis=0).min() >= 0.3 and high.mean(axis=0).min() >= 0.05
    if not is_piled or between.size < 0.1 * pixels.size or len(np.unique(between)) < 64:
        return None
    if (pixels == pixels[:, :1]).all():  # grey, where bold strokes on black can look the same
        return PERHAPS_CLIPPED if high.mean() >= 0.1 and between.size >= 0.2 * pixels.size else None
    # Each channel is clipped on its own. So are a colour map's, but it has few colours or no black.
    is_garish = (low.any(axis=1) & (pixels > 64).any(axis=1)).mean() >= 0.05
    is_varied = len(np.unique(pixels, axis=0)) > min(256, len(pixels) // 3)
    return CLIPPED if is_garish and is_varied and low.all(axis=1).mean() >= 0.05 else None
