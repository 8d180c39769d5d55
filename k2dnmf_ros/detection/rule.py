"""A descriptor to its matching degree: the paper's classification stage."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array

STANDARD_LIMIT = 0.8
"""Every model's threshold maps to this degree, so a control limit means the same for all."""
_STEEPNESS = 8.0
_UNFAMILIARITY_COST = 0.5


def squared_distances(X: Array, P: Array, P_norms: Array | None = None) -> Array:
    """Return the squared distance from each row of X to each row of P."""
    squared: Array = X @ P.T
    squared *= -2
    squared += np.einsum("ij,ij->i", P, P) if P_norms is None else P_norms
    squared += np.einsum("ij,ij->i", X, X)[:, None]
    return np.maximum(squared, 0, out=squared)


@dataclass(frozen=True)
class Contrast:
    """Kernel ridge regression that gives 1 for target and 0 for anything else."""

    weights: Array
    """One for each prototype."""
    bandwidth: float
    usual_distance: float
    """From a held-out target frame to the nearest target prototype: the median."""
    evidence: Array
    """For each descriptor entry, how much higher it is in target frames than in background."""


@dataclass(frozen=True)
class Rule:
    """Judges by contrast and familiarity, or, with no background, by familiarity alone."""

    mean: Array
    spread: Array
    prototypes: Array
    """Standardised descriptors: first targets, then background, then decoys."""
    targets: int
    real: int
    """How many prototypes are not decoys."""
    contrast: Contrast | None
    threshold: float
    """The score whose degree is STANDARD_LIMIT."""
    strange_distance: float
    """A frame further than this from every real prototype is unlike the training footage."""

    def standardise(self, descriptors: Array) -> Array:
        """Put descriptors (N x D) on the prototypes' scale."""
        standard: Array = (descriptors - self.mean) / self.spread
        return standard

    def judge(self, descriptors: Array) -> tuple[Array, Array]:
        """Return each descriptor's score, and its distance to the nearest real prototype."""
        squared = squared_distances(self.standardise(descriptors), self.prototypes, self._norms)
        to_target = np.sqrt(squared[:, : self.targets].min(axis=1))
        to_real = np.sqrt(squared[:, : self.real].min(axis=1))
        if self.contrast is None:
            return -to_target, to_real
        c = np.exp(squared / -self.contrast.bandwidth) @ self.contrast.weights
        return marked_down(c, to_target, self.contrast.usual_distance), to_real

    def degree(self, score: float) -> float:
        """Map a score to the range 0 to 1."""
        if self.contrast is None:
            return float(STANDARD_LIMIT ** (score / self.threshold))
        odds_against = (1 - STANDARD_LIMIT) / STANDARD_LIMIT
        return 1 / (1 + odds_against * math.exp(min(_STEEPNESS * (self.threshold - score), 700)))

    @cached_property
    def _norms(self) -> Array:
        norms: Array = np.einsum("ij,ij->i", self.prototypes, self.prototypes)
        return norms


def marked_down(c: Array, to_target: Array, usual_distance: float) -> Array:
    """Lower the contrast of frames that are further from the targets than usual."""
    score: Array = c - _UNFAMILIARITY_COST * np.maximum(to_target / usual_distance - 1, 0)
    return score
