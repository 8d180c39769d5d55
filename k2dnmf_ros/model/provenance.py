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
    """Those that show any target."""
    background_samples: int


@dataclass(frozen=True)
class BoxMetrics:
    """How well a target was located, over the samples that have boxes."""

    samples: int
    centre_in_box: float
    overlapping: float | None
    """The share whose intersection over union is at least a half. None for a mere point."""


@dataclass(frozen=True)
class HeldOut:
    """One target's metrics, per sample, on folds that its classifier was not fitted to."""

    target_samples: int
    background_samples: int
    hit_rate: float
    false_alarm_rate: float | None
    auc: float | None
    mean_colour_auc: float | None
    boxes: BoxMetrics | None = None


@dataclass(frozen=True)
class Provenance:
    """The recordings, the settings and the results of training."""

    version: str
    settings: dict[str, object]
    sources: tuple[Source, ...]
    held_out: tuple[HeldOut, ...]
    """One for each target."""
    orthogonality_error: tuple[float, float]
    """Of the column basis and of the row basis; the worst of any scale."""
    fingerprints: Array
    """One for each frame that was fitted to, so that evaluation can recognise them."""


def fingerprint(frame: Array) -> int:
    """Name a fitted frame by its content, whatever its recording is called now."""
    return int.from_bytes(hashlib.sha1(frame.tobytes()).digest()[:7], "little")
