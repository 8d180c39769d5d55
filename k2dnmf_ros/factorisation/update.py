"""The multiplicative rule. One function learns both bases: the row rule is the case K = I."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array

_EPSILON = 1e-20
_NEGLIGIBLE = 1e-10
"""Entries this far below the largest become zero: denormal floats are very slow."""


@dataclass(frozen=True)
class Signed:
    """A matrix as `plus - minus`, both nonnegative; `minus` is None if it would be all zero."""

    plus: Array
    minus: Array | None

    @classmethod
    def of(cls, X: Array) -> "Signed":
        """Split a matrix by sign."""
        return cls(np.maximum(X, 0), np.maximum(-X, 0)) if X.min() < 0 else cls(X, None)

    def times(self, E: Array) -> "Signed":
        """Multiply each part by a nonnegative matrix."""
        return Signed(self.plus @ E, None if self.minus is None else self.minus @ E)


def update(E: Array, G: Signed, K: Signed | None) -> Array:
    """Take one step of E <- E * sqrt((G E) / (K E E'G E)), with K = None for the identity.

    Negative parts change sides of the fraction, so E stays nonnegative under a centred kernel.
    The square root damps a swing in scale and keeps the paper's fixed points.
    """
    GE = G.times(E)
    KE = Signed(E, None) if K is None else K.times(E)
    W = Signed.of(E.T @ (GE.plus if GE.minus is None else GE.plus - GE.minus))
    by_plus = KE.times(W.plus)
    by_minus = Signed(np.zeros_like(E), None) if W.minus is None else KE.times(W.minus)
    pull = sum(term for term in (GE.plus, by_minus.plus, by_plus.minus) if term is not None)
    push = sum(term for term in (GE.minus, by_plus.plus, by_minus.minus) if term is not None)
    updated: Array = E * np.sqrt(pull / (push + _EPSILON))
    updated[updated < updated.max() * _NEGLIGIBLE] = 0
    return updated


def factorise(
    start: Array,
    G: Array,
    K: Array | None,
    iterations: int,
    on_step: Callable[[float], None] = lambda _: None,
) -> Array:
    """Learn a nonnegative, nearly orthogonal basis (L x p) from second moments G (L x L)."""
    E = normalise(start, K)
    # The rule does not depend on the scale of G, but float32 does.
    split_G = Signed.of((G / (np.abs(G).max() or 1)).astype(start.dtype))
    split_K = None if K is None else Signed.of(K)
    for step in range(iterations):
        E = update(E, split_G, split_K)
        on_step((step + 1) / iterations)
    return E


def normalise(E: Array, K: Array | None) -> Array:
    """Scale a basis so that the largest eigenvalue of E'K E is one."""
    largest = float(np.abs(np.linalg.eigvalsh(_overlap(E, K))).max())
    scaled: Array = E / (largest**0.5 or 1)
    return scaled


def objective(E: Array, G: Array, K: Array | None) -> float:
    """Return the squared error of the factorisation, less the constant energy of the data."""
    W = E.T @ G @ E
    return float(-2 * np.trace(W) + np.sum(_overlap(E, K) * W.T))


def orthogonality_error(E: Array, K: Array | None) -> float:
    """Return |E'K E - I| / sqrt(p), which the rule lowers but never brings to zero."""
    p = E.shape[1]
    return float(np.linalg.norm(_overlap(E, K) - np.eye(p)) / p**0.5)


def _overlap(E: Array, K: Array | None) -> Array:
    overlap: Array = E.T @ (E if K is None else K @ E)
    return overlap
