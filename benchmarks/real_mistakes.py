"""How often `inspect` names a real mistake first, and how often it warns about a sound program.

    python3 run.py exec python benchmarks/real_mistakes.py [--half tuning] [--cache FOLDER]

Each half has mistakes from public questions, their corrected twins, and sound programs.
Thresholds are set on the tuning half only. The logs stay in the cache folder, so only the first run
trains; delete it after a change to mistakes/ or to the callback.
"""

import argparse
import json
import pkgutil
import subprocess
from collections import Counter
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import tutor
from mistakes.program import Mistake, Sound
from mistakes.training import Result, hurts, train

MISTAKES = Path(__file__).parent / "mistakes"
PACKAGES = {"tuning": "tuning", "held-out": "held_out"}
NOTES_THAT_COUNT = ("overfitting", "constant-metric")

Labels = dict[str, Sequence[str]]  # for each mistake, the codes that name it


def python_cases(package: str) -> dict[str, Mistake | Sound]:
    cases: dict[str, Mistake | Sound] = {}
    for file in pkgutil.iter_modules([str(MISTAKES / package)]):
        module = import_module(f"mistakes.{package}.{file.name}")
        cases |= {k: v for k, v in vars(module).items() if isinstance(v, Mistake | Sound)}
    return cases


def run_in_r(job: str, package: str, cache: Path, only: str | None) -> Labels:
    command = ["Rscript", str(MISTAKES / "train.R"), job, str(MISTAKES / package)]
    command += [str(cache), only] if only else [str(cache)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {case["name"]: case["named_by"] for case in json.loads(printed.splitlines()[-1])}


def train_half(package: str, cache: Path, only: str | None) -> tuple[Labels, list[str]]:
    """The mistakes, and the names of the sound programs."""
    mistakes: Labels = {}
    sound = []
    cases = python_cases(package)
    for name, case in cases.items():
        if only not in (None, name):
            continue
        if isinstance(case, Sound):
            train(case.build, cache / f"{name}-sound")
            sound.append(name)
        else:
            train(partial(case.build, False), cache / f"{name}-faulty")
            train(partial(case.build, True), cache / f"{name}-fixed")
            mistakes[name] = case.named_by
    if only not in cases:
        mistakes |= run_in_r("log", package, cache, only)
    return mistakes, sound


def listed(findings: Sequence[Any]) -> str:
    return ", ".join(f"{f.code} ({f.severity})" for f in findings) or "nothing"


def is_named_first(folder: Path, named_by: Sequence[str]) -> bool:
    findings = tutor.inspect_log(folder).findings
    for first in findings[:1]:
        if first.code in named_by and (first.severity != "note" or first.code in NOTES_THAT_COUNT):
            return True
    print(f"MISSED: {folder.name} is {' or '.join(named_by) or 'nameless'}: {listed(findings)}")
    return False


def gets_a_warning(folder: Path) -> bool:
    result = Result.read(folder)
    if not result.learns():
        print(f"BROKEN CASE: {folder.name} has {result.error:.2f} of a constant answer's error")
    alarms = [f for f in tutor.inspect_log(folder).findings if f.severity != "note"]
    if alarms:
        print(f"FALSE ALARM: {folder.name}: {listed(alarms)}")
    return bool(alarms)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=list(PACKAGES), default="held-out")
    parser.add_argument("--cache", type=Path, default=Path("tmp/mistakes"))
    parser.add_argument("--only", metavar="NAME", help="run this one case")
    args = parser.parse_args()
    cache = args.cache / args.half
    mistakes, sound = train_half(PACKAGES[args.half], cache, args.only)
    if not mistakes and not sound:
        parser.error(f"the {args.half} half has no case {args.only!r}")
    count = Counter[str]()
    for name, named_by in mistakes.items():
        faulty, fixed = cache / f"{name}-faulty", cache / f"{name}-fixed"
        if hurts(Result.read(faulty), Result.read(fixed)):
            count["hurt"] += 1
            count["named"] += is_named_first(faulty, named_by)
        else:
            print(f"harmless: {faulty.name}")
        count["twins"] += gets_a_warning(fixed)
    count["sound"] = sum(gets_a_warning(cache / f"{name}-sound") for name in sound)
    print(f"\n{count['hurt']} of {len(mistakes)} mistakes hurt.")
    print(f"{count['named']} of these {count['hurt']} were named by the first finding.")
    print(f"{count['sound']} of {len(sound)} sound programs got an error or a warning.")
    print(f"{count['twins']} of {len(mistakes)} corrected twins got an error or a warning.")


if __name__ == "__main__":
    main()
