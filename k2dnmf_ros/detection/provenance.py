"""How a model was made. None of this changes a score."""

import hashlib
from dataclasses import dataclass

from k2dnmf_ros.arrays import Array


@dataclass(frozen=True)
class Source:
    """A recording that a model learnt from."""

    name: str
    topic: str
    size: tuple[int, int]
    grey: bool
    target_samples: int
    background_samples: int


@dataclass(frozen=True)
class HeldOut:
    """Figures from stretches of time that the rule was not fitted to, per sample."""

    target_samples: int
    background_samples: int
    hit_rate: float
    false_alarm_rate: float | None
    auc: float | None
    mean_colour_auc: float | None


@dataclass(frozen=True)
class Provenance:
    """The recordings, the settings and the results of training."""

    version: str
    settings: dict[str, object]
    sources: tuple[Source, ...]
    held_out: HeldOut
    orthogonality_error: tuple[float, float]
    """Of the column basis and of the row basis."""
    fingerprints: Array
    """One for each frame that was fitted to, so that evaluation can recognise them."""


def fingerprint(frame: Array) -> int:
    """Name a fitted frame by its content, whatever its recording is called now."""
    return int.from_bytes(hashlib.sha1(frame.tobytes()).digest()[:7], "little")
