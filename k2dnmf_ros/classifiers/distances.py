"""Euclidean distances to many prototypes at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.rows import squared_lengths


@dataclass(frozen=True)
class Prototypes:
    """Vectors from training (P x D), or one such set for each target (T x P x D)."""

    vectors: Array

    def squared_distances(self, X: Array) -> Array:
        """Return N x P for X of N x D, or T x N x P for X of T x N x D."""
        squared: Array = X @ self.vectors.swapaxes(-1, -2)
        squared *= -2
        squared += self._norms
        squared += squared_lengths(X)
        return np.maximum(squared, 0, out=squared)

    def nearest(self, X: Array) -> Array:
        """Return the distance from each row of X to the nearest prototype."""
        distances: Array = np.sqrt(self.squared_distances(X).min(axis=-1))
        return distances

    @cached_property
    def _norms(self) -> Array:
        return squared_lengths(self.vectors).swapaxes(-1, -2)


@dataclass(frozen=True)
class Scaler:
    """Standardises each entry of a vector."""

    mean: Array
    spread: Array

    @classmethod
    def of(cls, X: Array) -> "Scaler":
        """Fit to the rows of X."""
        spread = X.std(axis=0)
        # An entry that hardly varied in training must not swamp the distance when it does.
        return cls(X.mean(axis=0), np.maximum(spread, 0.05 * spread.mean() + 1e-4))

    def __call__(self, X: Array) -> Array:
        """Put vectors on the training scale."""
        standard: Array = (X - self.mean) / self.spread
        return standard
