"""Checks the arguments, reads the log and ranks it, for the terminal, Python and R alike."""

from tutor.api.inspect import inspect_loaded
from tutor.arguments import PathLike, one_flag, one_path, one_text
from tutor.checks.nearby import load_or_point_nearby
from tutor.checks.rank import Ranking, rank
from tutor.errors import TutorError
from tutor.text import printable


def rank_log(log: PathLike, by: str | None, best: str | None, group_seeds: bool) -> Ranking:
    one_path(log, "log")
    group_seeds = one_flag(group_seeds, "group_seeds")
    if by is not None:
        by = one_text(by, "by")
    if best is not None and one_text(best, "best") not in ("low", "high"):
        raise TutorError(f'best must be "low" or "high", not {best!r}.')
    if best and by is None:
        raise TutorError("--best needs a measure. Name it with --by (by= in Python and R).")
    loaded = load_or_point_nearby(log)
    findings = inspect_loaded(loaded).findings
    ranking = rank(loaded, findings, by=by, best=best, group_seeds=group_seeds)
    if not ranking.rows:
        raise TutorError(
            f"There is no training to compare in '{printable(loaded.path)}': it has no scalars. "
            "Log a loss or a score, and flush or close the writer."
        )
    return ranking
