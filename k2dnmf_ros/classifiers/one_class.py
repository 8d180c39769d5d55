"""The classifiers that know their targets alone. Their score is minus a distance."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.classifier import STANDARD_LIMIT
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler


@dataclass(frozen=True)
class _ByDistance:
    thresholds: Array
    """T, below zero."""

    def degrees(self, scores: Array) -> Array:
        """Return the paper's matching degree: 1 at no distance, and the limit at the threshold."""
        degrees: Array = STANDARD_LIMIT ** (scores.astype(float) / self.thresholds)
        return degrees


@dataclass(frozen=True)
class NearestTarget(_ByDistance):
    """Compares each part's strongest response anywhere in the frame with the training frames'."""

    scaler: Scaler
    prototypes: tuple[Prototypes, ...]
    """One set for each target."""

    def scores(self, maps: Array) -> Array:
        """Return N x T."""
        X = self.scaler(maps.max(axis=(1, 2)))
        return -np.column_stack([each.nearest(X) for each in self.prototypes])


@dataclass(frozen=True)
class Ball(_ByDistance):
    """The paper's classifier: the Frobenius distance from Y to the training mean."""

    centres: Array
    """T x all the entries of a map."""

    def scores(self, maps: Array) -> Array:
        """Return N x T."""
        # A frame at a time, because the paper's Y is large.
        return -np.array([np.linalg.norm(self.centres - each.ravel(), axis=1) for each in maps])
