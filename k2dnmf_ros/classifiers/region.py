"""The default classifier. It judges the best region of a frame, so the scenery does not decide."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.classifiers.head import Head
from k2dnmf_ros.classifiers.windows import Window


def windows_of(maps: Array, sizes: Sequence[Window], context: float) -> list[Array]:
    """Pool maps for each head, less a share of each frame's mean.

    What a frame shows everywhere is its water, and what stands out from that is the evidence.
    """
    mean = maps.reshape(len(maps), -1, maps.shape[-1]).mean(axis=1, keepdims=True)
    mean *= np.float32(context)
    return [size.pool(maps) - mean for size in sizes]


@dataclass(frozen=True)
class RegionClassifier:
    """The mean of several heads, each for one size of region."""

    heads: tuple[Head, ...]
    context: float
    logit_weight: float
    """What a head's logit counts for, beside its verifier's value."""
    logit_ceiling: float
    """A linear score grows without bound on strong, unknown things, so it counts up to this."""
    thresholds: Array
    steepness: float
    """Log odds of the degree for each unit of score."""

    def scores(self, maps: Array) -> Array:
        """Return N x T, near 1 for a target and near 0 otherwise."""
        pooled = windows_of(maps, [head.window for head in self.heads], self.context)
        return self.combine(
            [head.stages(windows) for head, windows in zip(self.heads, pooled, strict=True)]
        )

    def combine(self, stages: Sequence[tuple[Array, Array]]) -> Array:
        """Turn each head's logits and verified values into scores."""
        total = sum(
            verified + self.logit_weight * np.minimum(logits, self.logit_ceiling)
            for logits, verified in stages
        )
        return np.asarray(total / len(stages))

    def degrees(self, scores: Array) -> Array:
        """Apply a sigmoid that passes through the standard limit at the threshold."""
        shortfall = np.minimum(self.steepness * (self.thresholds - scores.astype(float)), 700)
        degrees: Array = 1 / (1 + (1 - STANDARD_LIMIT) / STANDARD_LIMIT * np.exp(shortfall))
        return degrees
