"""How often `try_fixes` cures a real mistake, and how often it tells a sound program to change.

    python3 run.py exec python benchmarks/fixes.py [--half tuning] [--untrained] [--cache FOLDER]

The programs are those of real_mistakes.py, and docs/try-fixes.md has the method. The outcomes stay
in the cache folder; delete it after a change to mistakes/ or to the trials.
"""

import argparse
from pathlib import Path
from statistics import median

from mistakes.fixing import Outcome, read_outcome, try_mistake, try_sound
from mistakes.program import Sound
from real_mistakes import PACKAGES, python_cases, run_in_r


def report_mistakes(outcomes: dict[str, Outcome]) -> None:
    hurt = {name: outcome for name, outcome in outcomes.items() if outcome["hurts"]}
    for name, outcome in hurt.items():
        word = "cured" if outcome.get("cured") else "NOT CURED"
        print(f"{word}: {name}: {outcome['change'] or outcome['unfinished'] or 'no change helps'}")
    advised = sum(bool(outcome["change"]) for outcome in hurt.values())
    cures = [outcome for outcome in hurt.values() if outcome.get("cured")]
    print(f"{len(hurt)} mistakes hurt. A change helps for {advised}, and it cures {len(cures)}.")
    print(f"In {sum(each['more_epochs'] for each in cures)} cures, the code adds epochs.\n")


def report_sound(outcomes: dict[str, Outcome], noun: str) -> None:
    """A refusal and a time limit are no pass."""
    for name, outcome in outcomes.items():
        if said := outcome["change"] or outcome["unfinished"]:
            print(f"{'TOLD TO CHANGE' if outcome['change'] else 'UNFINISHED'}: {name}: {said}")
    judged = [each for each in outcomes.values() if each["change"] or not each["unfinished"]]
    told = sum(bool(outcome["change"]) for outcome in judged)
    print(f"{told} of {len(judged)} {noun} were told to change.")
    if seconds := [outcome["seconds"] for outcome in judged]:
        print(f"They took {median(seconds):.0f} s in the median, and at most {max(seconds):.0f}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=list(PACKAGES), default="held-out")
    parser.add_argument("--untrained", action="store_true", help="ask before any fit()")
    parser.add_argument("--cache", type=Path, default=Path("tmp/fixes"))
    parser.add_argument("--only", metavar="NAME", help="run this one case")
    args = parser.parse_args()
    job = "untrained" if args.untrained else "trained"
    package, cache = PACKAGES[args.half], args.cache / args.half / job
    cases = python_cases(package)
    mistakes, sound = [], []
    for name, case in cases.items():
        if args.only not in (None, name):
            continue
        if isinstance(case, Sound):
            try_sound(case.build, cache / name, not args.untrained)
            sound.append(name)
        else:
            try_mistake(case.build, cache / name, not args.untrained)
            mistakes.append(name)
    if args.only not in cases:
        mistakes += run_in_r(job, package, cache, args.only)
    if not mistakes and not sound:
        parser.error(f"the {args.half} half has no case {args.only!r}")
    report_mistakes({name: read_outcome(cache / name) for name in mistakes})
    report_sound({name: read_outcome(cache / name) for name in sound}, "sound programs")
    twins = {name: read_outcome(cache / f"{name}-fixed") for name in mistakes}
    report_sound(twins, "corrected twins")


if __name__ == "__main__":
    main()
