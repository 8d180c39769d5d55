"""A head: among windows of one size, find the region most like a target, and then verify it.

Each class here holds K heads side by side, so that a frame passes through all at once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler
from k2dnmf_ros.rows import row_sums, unit_rows


def soft_maximum(evidence: Array, sharpness: float) -> tuple[Array, Array]:
    """Pool the last axis by log-mean-exp. Return that, and each entry's share in it."""
    highest = evidence.max(axis=-1, keepdims=True)
    shares = np.exp((evidence - highest) * sharpness)
    total = row_sums(shares)
    shares /= total
    return (highest + np.log(total / evidence.shape[-1]) / sharpness)[..., 0], shares


@dataclass(frozen=True)
class Finder:
    """Multiple-instance logistic regression: a frame is as good as its best few windows."""

    weights: Array
    """K x D."""
    biases: Array
    sharpness: float

    def find(self, windows: Array, favour: Array | float = 0.0) -> tuple[Array, Array]:
        """Return each frame's logits (N x K), and the means of its best windows (N x K x D).

        `favour` (K x W) is added to the windows' evidence.
        """
        evidence = self.weights @ windows.swapaxes(1, 2) + favour
        pooled, shares = soft_maximum(evidence, self.sharpness)
        return pooled + self.biases, shares @ windows


@dataclass(frozen=True)
class Verifier:
    """Kernel ridge regression from a region to 1 for the target, and to 0 for anything else."""

    prototypes: Prototypes
    """K x P x D. A target's own regions come first."""
    own: Array
    """K: how many prototypes show the target."""
    coefficients: Array
    """K x P."""
    bandwidths: Array
    usual_distance: float
    """A region further than this from every prototype of its target is marked down..."""
    markdown: float
    """...by this much for each further `usual_distance`."""

    def verify(self, regions: Array) -> Array:
        """Return N x K for regions of N x K x D."""
        squared = self.prototypes.squared_distances(regions.swapaxes(0, 1))
        nearest = np.sqrt((squared + self._not_own).min(axis=2))
        squared *= self._decays
        regressed = (np.exp(squared, out=squared) @ self.coefficients[..., None])[..., 0]
        verified: Array = regressed - self.markdown * np.maximum(
            nearest / self.usual_distance - 1, 0
        )
        return verified.T

    @cached_property
    def _decays(self) -> Array:
        return -1 / self.bandwidths[:, None, None]

    @cached_property
    def _not_own(self) -> Array:
        is_own = np.arange(self.coefficients.shape[1]) < self.own[:, None, None]
        return np.where(is_own, 0, np.inf).astype(np.float32)


@dataclass(frozen=True)
class RegionScaler:
    """Brings a region to the prototypes' scale."""

    scaler: Scaler
    unit_length: bool
    """Whether only the direction counts, so that a faint target matches a plain one."""

    def __call__(self, regions: Array) -> Array:
        """Standardise along the last axis."""
        standard = self.scaler(regions)
        return unit_rows(standard, 3e-5) if self.unit_length else standard
