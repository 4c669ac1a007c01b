"""What the user gets from an experiment: a table, a few sentences, and code."""

import math
import textwrap
from collections.abc import Mapping

from tutor.checks.diagnose.network import certain_mistakes
from tutor.locales import later, say, shown
from tutor.logs.set_up import Language
from tutor.text import printable
from tutor.training.progress import how_to_open
from tutor.trials import limits
from tutor.trials.changes.change import Plan
from tutor.trials.changes.code import joined, spell
from tutor.trials.experiment import Experiment
from tutor.trials.verdicts import BROKEN, CANNOT_TELL, CONTROL, FASTER, TOO_SHORT, Results

_WHY_IT_HELPS = {
    BROKEN: later("The program was broken: a copy does not catch up in {steps:,} steps."),
    FASTER: later("The change learns faster: without it, many more steps get most of the way."),
}


def columns(results: Results) -> dict[str, list]:
    """The winner, then the others that help, then the rest. The lowest error comes first."""
    winner, helps, error = results.winner(), results.helps, results.error
    plans = sorted(results.last_points, key=lambda p: (p != winner, not helps(p), error(p)))
    return {
        "change": [plan.words for plan in plans],
        "helps": [helps(plan) for plan in plans],
        "verdict": [results.verdict(plan) for plan in plans],
        "error": [round(error(plan), 3) for plan in plans],
        "seeds": [len(results.last_points[plan]) for plan in plans],
    }


def code(experiment: Experiment, language: Language, forms: Mapping[str, str]) -> str:
    """Empty if no change helps. `forms` says what x or y is, where that is not an array."""
    if (winner := experiment.results.winner()) is None:
        return ""
    pieces = [change.code for change in winner.changes]
    if winner.changes_data:
        pieces = [spell(f"from-{form}", array=name) for name, form in forms.items()] + pieces
    if not winner.is_longer and (epochs := experiment.task.more_epochs(winner.steps)):
        pieces.append(spell("epochs", epochs=epochs))  # the gain was shown for a longer training
    return getattr(joined(pieces), language.lower())


def text(experiment: Experiment, language: Language, code: str) -> str:
    results, winner = experiment.results, experiment.results.winner()
    sentences = _about_the_winner(results, winner) if winner else _about_none(results)
    if not winner and len(experiment.task.rows.held_out(1)) < limits.FEW_HELD_OUT:
        sentences.append(
            say("With so few rows, only a very large gain shows. Look at the table too.")
        )
    paragraphs = [_wrapped(results.stopped), _wrapped(" ".join(sentences))]
    if winner:
        paragraphs.append(
            say("Paste this into your program, and run it from the top (x: inputs, y: labels).")
        )
        paragraphs.append(textwrap.indent(code, "    "))
    mended = [name for change in (winner or CONTROL).changes for name in change.mends]
    for found in certain_mistakes(experiment.task.set_up, language):
        if found.code not in mended:  # no trial can show a leak, for one
            paragraphs.append(_wrapped(f"{found.code}: {shown(found.message)} {shown(found.fix)}"))
    opening = how_to_open(str(experiment.folder), language.lower())
    paragraphs.append(say("To see the curves: {command}", command=printable(opening)))
    return "\n" + "\n\n".join(filter(None, paragraphs))


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(printable(paragraph), 90)


def _about_the_winner(results: Results, winner: Plan) -> list[str]:
    verdict, error, seeds = results.verdict(winner), results.error(winner), len(limits.SEEDS)
    sentences = [
        say("This helps, on all {seeds} seeds: {change}.", seeds=seeds, change=winner.words),
        say("With it the error is {error:.2f}.", error=error),
    ]
    if verdict == TOO_SHORT:
        sentences.append(say("Your own training ended before the model had learned."))
    else:
        sentences.append(_about_the_control(results))
    if verdict in _WHY_IT_HELPS and results.error(CONTROL) < math.inf:
        sentences.append(say(_WHY_IT_HELPS[verdict], steps=limits.LONG))
    if error > limits.POOR:
        sentences.append(
            say("The error is still high. Make this change, and call try_fixes again.")
        )
    return sentences


def _about_the_control(results: Results) -> str:
    if failure := next((p.failure for p in results.last_points[CONTROL] if p.failure), ""):
        return say("Unchanged, the model cannot train: {reason}", reason=failure)
    if results.error(CONTROL) == math.inf:
        return say("Unchanged, the model gives NaN, or outputs that do not have the labels' size.")
    copy = say(
        "Unchanged, a fresh copy gets to {error:.2f} in {steps} steps.",
        error=results.error(CONTROL),
        steps=limits.STEPS,
    )
    if not results.is_trained:
        return copy
    return f"{copy} {_about_the_users_model(results)}".strip()


def _about_the_users_model(results: Results) -> str:
    error = results.users_error
    if error > limits.POOR and not results.ended_poor:
        return say("Your own model does worse. Look at the rest of your call of fit().")
    if error < math.inf:
        return say("Your model has {error:.2f}, but it may know these rows.", error=error)
    return ""


def _about_none(results: Results) -> list[str]:
    if results.stopped:
        return [say("Cannot tell which change helps. None was proved so far.")]
    ranked = sorted(results.last_points, key=results.error)
    for plan in (plan for plan in ranked if results.verdict(plan) == CANNOT_TELL):
        doubt = say(
            "Cannot tell if this helps: {change}. It is a clear gain for a fresh copy, but "
            "not over your own model. That may have trained for longer, or started from "
            "trained weights, or learned these rows by heart. Or a callback may have lowered "
            "the rate, which the copies start from: then call try_fixes before fit().",
            change=plan.words,
        )
        return [doubt]
    sentences = [say("No change was shown to help."), _about_the_control(results)]
    if results.error(CONTROL) < math.inf:
        sentences += _about_learning(results)
    for plan in [plan for plan in ranked if results.verdict(plan) == FASTER][:1]:
        sentences.append(say("This change only learns faster: {change}.", change=plan.words))
    return sentences


def _about_learning(results: Results) -> list[str]:
    sentences, lowest = [], results.error(CONTROL)
    if (error := results.long_control) is not None:
        sentences.append(
            say("In {steps:,} steps, a copy gets to {error:.2f}.", steps=limits.LONG, error=error)
        )
        lowest = min(lowest, error)
    if lowest <= limits.POOR:
        last = say("So the model learns.")
    elif results.learns_by_heart:
        last = say(
            "The model can learn {rows} rows by heart, so its training works. The task may need "
            "more steps, more rows or a larger model. Or the inputs may say little about the "
            "labels.",
            rows=limits.BY_HEART,
        )
    else:
        last = say(
            "The model does not even learn {rows} rows by heart. It may learn too slowly, or be "
            "too small, or lose the signal in a layer. Or the inputs may be all alike.",
            rows=limits.BY_HEART,
        )
    return [*sentences, last]
