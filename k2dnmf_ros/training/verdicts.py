"""Whether each target can be steered by, in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from k2dnmf_ros.model.model import Model
from k2dnmf_ros.model.provenance import HeldOut
from k2dnmf_ros.training.checks import separates

Grade = Literal["good", "usable", "weak", "failed", "untested"]

_RATES: Mapping[Grade, tuple[float, float]] = {"good": (0.9, 0.02), "usable": (0.75, 0.1)}
"""The lowest hit rate and the highest false-alarm rate that earn a grade."""


@dataclass(frozen=True)
class Verdict:
    """What the held-out metrics come to, for one target."""

    target: str
    grade: Grade
    reason: str
    """Whole sentences."""

    def __str__(self) -> str:
        return f"{self.target}: {self.grade}. {self.reason}"


def verdicts(model: Model) -> list[Verdict]:
    """Grade each target."""
    pairs = zip(model.targets, model.provenance.held_out, strict=True)
    return [Verdict(name, *_grade(held_out)) for name, held_out in pairs]


def _grade(held_out: HeldOut) -> tuple[Grade, str]:
    hits, false_alarms = held_out.hit_rate, held_out.false_alarm_rate
    found = f"Found in {hits:.0%} of the samples that show it"
    if false_alarms is None:
        return "untested", f"{found}. Add background footage to measure its false alarms."
    found += f", and wrongly in {false_alarms:.0%} of the others."
    if not separates(held_out):
        return "failed", f"{found} Do not steer by it."
    for grade, (lowest, highest) in _RATES.items():
        if hits >= lowest and false_alarms <= highest:
            return grade, found
    needed = "the target" if hits < _RATES["usable"][0] else "whatever is mistaken for it"
    return "weak", f"{found} Check the labels, and add footage of {needed}."
