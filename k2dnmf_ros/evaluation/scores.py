"""What the detector made of one recording, beside what the labels say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Box
from k2dnmf_ros.classifiers.location.locator import Point
from k2dnmf_ros.recordings.labels.annotation import Annotation


@dataclass(frozen=True, slots=True)
class Score:
    """One target in one sample. Coordinates are fractions of the picture."""

    degree: float
    detected: bool
    position: Point | None
    box: Box | None
    axis: float | None
    """In radians."""


@dataclass(frozen=True, slots=True)
class ScoredSample:
    """A sample without its pixels."""

    time: float
    stamp: int
    file_name: str
    valid: bool
    annotation: Annotation
    colour: Array
    scores: Mapping[str, Score]


@dataclass(frozen=True)
class TargetScores:
    """One target through one recording. Every array has one entry a sample."""

    recording: str
    times: Array
    degrees: Array
    detected: Array
    is_target: Array
    is_background: Array

    @cached_property
    def is_labelled(self) -> Array:
        """Whether each sample counts in the metrics."""
        return np.asarray(self.is_target | self.is_background)


@dataclass(frozen=True)
class Scores:
    """One recording's samples, in order."""

    recording: str
    """As the user named it."""
    samples: Sequence[ScoredSample]
    blind: Sequence[tuple[float, float]]
    """The intervals in which the node's `valid` would be false."""
    seen_in_training: int

    def of(self, target: str) -> TargetScores:
        """Pick one target out."""
        is_target = np.array([target in each.annotation.targets for each in self.samples])
        return TargetScores(
            self.recording,
            np.array([each.time for each in self.samples]),
            np.array([each.scores[target].degree for each in self.samples]),
            np.array([each.scores[target].detected for each in self.samples]),
            is_target,
            np.array([each.annotation.is_labelled for each in self.samples]) & ~is_target,
        )
