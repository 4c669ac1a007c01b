"""A check's subject, such as `scalar` or `either`, decides which class it has."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import PlainValidator, model_validator

from tutor.classroom.rubric import summary_checks
from tutor.classroom.rubric.check import Check, Work
from tutor.classroom.rubric.comparison_checks import DifferentCheck, SameCheck
from tutor.classroom.rubric.file_checks import FileCheck, ProjectorCheck
from tutor.classroom.rubric.graph_checks import GraphCheck
from tutor.classroom.rubric.run_checks import HparamsCheck, InspectCheck, RunsCheck
from tutor.classroom.rubric.schema import TRUTHS, Mistake, Prose, Several, as_mapping, unknown


def _as_check(data: Any) -> Check:
    subjects = [key for key in as_mapping(data) if key in SUBJECTS]
    if "graph" in subjects and ("same" in subjects or "different" in subjects):
        subjects.remove("graph")  # there it is an option
    if len(subjects) == 1:
        return SUBJECTS[subjects[0]].model_validate(data)
    if subjects:
        first, second = subjects[:2]
        message = f"this check has both '{first}' and '{second}'. Start a new one with '-'."
        raise Mistake(message, second, in_key=True)
    for key in data:
        if not any(key in model.known_keys() for model in SUBJECTS.values()):
            message = unknown(key, SUBJECTS, "something that a check can look at")
            raise Mistake(message, key, in_key=True)
    raise Mistake(f"this check has no subject. Add one of: {', '.join(SUBJECTS)}.")


def as_inner_check(data: Any) -> Check:
    """A choice of `either`, or a sign of a known mistake."""
    for key in as_mapping(data):
        if key in ("worth", "hidden", "by_hand", "mistakes"):
            message = f"'{key}' cannot stand under 'either' or 'when'. Move it to the outer check."
            raise Mistake(message, key, in_key=True)
    return _as_check(data)


AnyCheck = Annotated[Check, PlainValidator(_as_check)]


class EitherCheck(Check):
    called = "this either check"
    either: Several[Annotated[Check, PlainValidator(as_inner_check)]]  # one of these must pass

    @model_validator(mode="after")
    def _borrow_hint(self) -> Self:
        return self.model_copy(update={"hint": self.hint or self.either[0].hint})

    @property
    def curves(self) -> tuple[tuple[str, str], ...]:
        return tuple(curve for choice in self.either for curve in choice.curves)

    @property
    def lacks_curves(self) -> bool:
        return any(choice.lacks_curves for choice in self.either)

    def _demand(self) -> str:
        return "; or ".join(choice.describe() for choice in self.either)

    def _faults(self, work: Work) -> Iterator[str]:
        found = [choice.evaluate(work) for choice in self.either]
        if all(found):
            told = found[:1] if self.says else found  # `says` names no other choice
            yield from dict.fromkeys(faults[0] for faults in told)


class ByHandCheck(Check):
    called = "this by_hand check"
    by_hand: Prose  # the name of a mark that a person gives

    @model_validator(mode="after")
    def _has_name_and_worth(self) -> Self:
        if not self.by_hand or self.by_hand.lower() in TRUTHS:
            raise Mistake("give this mark a short name, as in 'by_hand: explanation'.", "by_hand")
        if self.worth is None:
            raise Mistake("say the most that this mark can be, as in 'worth: 2'.", "by_hand")
        return self

    def _demand(self) -> str:
        return self.by_hand

    def _faults(self, work: Work) -> list[str]:
        return ["it is marked by hand"]


SUBJECTS: dict[str, type[Check]] = {
    "runs": RunsCheck,
    "tag": summary_checks.TagCheck,
    "scalar": summary_checks.ScalarCheck,
    "histogram": summary_checks.HistogramCheck,
    "image": summary_checks.ImageCheck,
    "audio": summary_checks.AudioCheck,
    "text": summary_checks.TextCheck,
    "graph": GraphCheck,
    "hparams": HparamsCheck,
    "projector": ProjectorCheck,
    "file": FileCheck,
    "same": SameCheck,
    "different": DifferentCheck,
    "inspect": InspectCheck,
    "either": EitherCheck,
    "by_hand": ByHandCheck,
}
