"""Of several tags with one fault, the one that a student cares about."""

import re

from tutor.logs import Series

_LOSS = re.compile(r"loss|entropy|cost|nll|(?<![a-z])(r?mse|mae)(?![a-z])", re.IGNORECASE)
_SCORE = re.compile(r"acc|auc|f1|reward|return|score|precision|recall|psnr", re.IGNORECASE)
_DERIVED = re.compile(r"best|scale|weight|_vs_iterations|batch_", re.IGNORECASE)


def importance(series: Series) -> tuple[bool, ...]:
    """A key that sorts losses first, then scores, then other scalars, then all else."""
    tag = series.tag
    return (
        series.kind != "scalar",
        bool(_DERIVED.search(tag)),
        not _LOSS.search(tag),
        not _SCORE.search(tag),
    )
