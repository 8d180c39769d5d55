"""The column basis C = phi(Z) E, the row basis R, and the features that they give."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.factorisation.kernel import Centring, Kernel
from k2dnmf_ros.factorisation.update import factorise

_BLOCK = 82
"""Columns handled at once. Their kernel values stay in the cache through every pass, and each
product stays under the million multiplications up to which OpenBLAS skips repacking."""


@dataclass(frozen=True)
class Landmarks:
    """The columns that span the basis, in place of all N training columns."""

    Z: Array
    """L x m."""
    kernel: Kernel
    centring: Centring | None

    @classmethod
    def of(cls, Z: Array, kernel: Kernel, *, centred: bool) -> "Landmarks":
        """Take Z as the landmarks, with or without centring in feature space."""
        return cls(Z, kernel, Centring.of(kernel(Z, Z)) if centred else None)

    def k(self, A: Array) -> Array:
        """Return the kernel vectors (n x L) of the columns A (n x m)."""
        k = self.kernel.raise_to_degree(self.kernel.lift_columns(A) @ self.lifted)
        return self.centring(k) if self.centring else k

    @cached_property
    def lifted(self) -> Array:
        """Z in the form that the kernel multiplies by: (m + 1) x L."""
        return self.kernel.lift_landmarks(self.Z)

    @cached_property
    def K(self) -> Array:
        """L x L."""
        return self.k(self.Z)


@dataclass(frozen=True)
class Bases:
    """Everything that turns a frame's columns into its feature matrix."""

    landmarks: Landmarks
    E: Array
    """L x p, nonnegative."""
    R: Array
    """n x q, nonnegative."""

    def features(self, A: Array) -> Array:
        """Return Y = E' k(Z, A) R (p x q) for a frame's columns A (n x m)."""
        kernel, centring = self.landmarks.kernel, self.landmarks.centring
        lifted = kernel.lift_columns(A)
        # Applying R before E makes the wide product q x n x L rather than p x n x L.
        pooled: Array = np.zeros((self.R.shape[1], len(self.E)), A.dtype)
        for columns, pools, weights in self._bands:
            k = kernel.raise_to_degree(lifted[columns] @ self.landmarks.lifted)
            pooled[pools] += weights @ k
        if centring:
            pooled = centring(pooled, self.R.sum(axis=0))
        Y: Array = (pooled @ self.E).T
        return Y

    @cached_property
    def _bands(self) -> list[tuple[slice, slice, Array]]:
        """Cut R into blocks of columns, each with only the range of pools that it touches."""
        bands = []
        for first in range(0, len(self.R), _BLOCK):
            columns = slice(first, first + _BLOCK)
            touched = np.flatnonzero(self.R[columns].any(axis=0))
            if len(touched):
                pools = slice(touched[0], touched[-1] + 1)
                bands.append((columns, pools, np.ascontiguousarray(self.R[columns, pools].T)))
        return bands


def column_basis(
    landmarks: Landmarks,
    batches: Iterable[Array],
    start: Array,
    iterations: int,
    on_step: Callable[[float], None] = lambda _: None,
) -> Array:
    """Learn E from G = k(Z, A) k(A, Z), summed over a stream of column batches."""
    G = second_moments(landmarks.k(A) for A in batches)
    return factorise(start, G, landmarks.K, iterations, on_step)


def row_moments(landmarks: Landmarks, E: Array, frames: Iterable[Array]) -> Array:
    """Sum S = H'H (n x n) over a stream of frames' columns, where H = E' k(Z, A).

    The row basis is `factorise(start, S, None, ...)`.
    """
    return second_moments((landmarks.k(A) @ E).T for A in frames)


def second_moments(blocks: Iterable[Array]) -> Array:
    """Sum X'X over a stream: each product in the blocks' own precision, the total in double."""
    stream = iter(blocks)
    first = next(stream)
    total: Array = (first.T @ first).astype(np.float64)
    for X in stream:
        total += X.T @ X
    return total
