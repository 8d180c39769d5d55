"""One window size: find the region that looks most like each target, then verify it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler
from k2dnmf_ros.classifiers.windows import Window


def soft_maximum(evidence: Array, sharpness: float) -> tuple[Array, Array]:
    """Pool the last axis by log-mean-exp. Return that, and each entry's share in it."""
    highest = evidence.max(axis=-1, keepdims=True)
    shares = np.exp((evidence - highest) * np.float32(sharpness))
    total = shares.sum(axis=-1, keepdims=True)
    shares /= total
    return (highest + np.log(total / evidence.shape[-1]) / np.float32(sharpness))[..., 0], shares


@dataclass(frozen=True)
class Finder:
    """Multiple-instance logistic regression: a frame is as good as its best few windows."""

    weights: Array
    """T x D."""
    biases: Array
    sharpness: float

    def find(self, windows: Array) -> tuple[Array, Array]:
        """Return each frame's logit (N x T), and the mean of its best windows (N x T x D)."""
        pooled, shares = soft_maximum(self.weights @ windows.swapaxes(1, 2), self.sharpness)
        return pooled + self.biases, shares @ windows


@dataclass(frozen=True)
class Verifier:
    """Kernel ridge regression from a region to 1 for the target, and to 0 for anything else."""

    prototypes: Prototypes
    """T x P x D. A target's own regions come first."""
    own: Array
    """T: how many prototypes show the target."""
    coefficients: Array
    """T x P."""
    bandwidths: Array
    usual_distance: float
    """A region further than this from every prototype of its target is marked down..."""
    markdown: float
    """...by this much for each further `usual_distance`."""

    def verify(self, regions: Array) -> Array:
        """Return N x T for regions of N x T x D."""
        squared = self.prototypes.squared_distances(regions.swapaxes(0, 1))
        nearest = np.sqrt((squared + self._not_own).min(axis=2))
        squared /= -self.bandwidths[:, None, None]
        regressed = (np.exp(squared, out=squared) @ self.coefficients[..., None])[..., 0]
        verified: Array = regressed - self.markdown * np.maximum(
            nearest / self.usual_distance - 1, 0
        )
        return verified.T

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
        if self.unit_length:
            standard /= np.sqrt(np.einsum("...d,...d->...", standard, standard) + 1e-9)[..., None]
        return standard


@dataclass(frozen=True)
class Head:
    """The two stages, for windows of one size."""

    window: Window
    finder: Finder
    scaler: RegionScaler
    verifier: Verifier

    def stages(self, windows: Array) -> tuple[Array, Array]:
        """Return the finder's logits and the verifier's values, each N x T."""
        logits, regions = self.finder.find(windows)
        return logits, self.verifier.verify(self.scaler(regions))
