"""The polynomial kernel, and its centring in feature space."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array


@dataclass(frozen=True)
class Kernel:
    """k(z, x) = (offset + scale * z.x) ** degree, where the degree is a power of two."""

    offset: float
    scale: float
    degree: int

    def __call__(self, A: Array, Z: Array) -> Array:
        """Return k for each of the n columns A (n x m) and L landmarks Z (L x m), as n x L."""
        return self.raise_to_degree(self.lift_columns(A) @ self.lift_landmarks(Z))

    # With a constant entry added to both sides, one product gives offset + scale * z.x.
    def lift_columns(self, A: Array) -> Array:
        """Return n x (m + 1)."""
        lifted = np.empty((len(A), A.shape[1] + 1), A.dtype)
        lifted[:, :-1] = A
        lifted[:, -1] = 1
        return lifted

    def lift_landmarks(self, Z: Array) -> Array:
        """Return (m + 1) x L."""
        constant = np.full((1, len(Z)), self.offset, Z.dtype)
        return np.ascontiguousarray(np.vstack([self.scale * Z.T, constant]))

    def raise_to_degree(self, base: Array) -> Array:
        """Square in place, which is many times faster than a general power."""
        for _ in range(self.degree.bit_length() - 1):
            np.square(base, out=base)
        return base


@dataclass(frozen=True)
class Centring:
    """Moves the landmarks' mean to the origin and scales their kernel to a unit mean diagonal."""

    shift: Array
    """L: each landmark's mean kernel value, less the mean of all."""
    scale: float

    @classmethod
    def of(cls, K: Array) -> "Centring":
        """Derive the centring from the landmarks' own kernel matrix (L x L)."""
        mean = K.mean(dtype=np.float64)
        shift = (K.mean(axis=1, dtype=np.float64) - mean).astype(K.dtype)
        return cls(shift, max(float(K.diagonal().mean(dtype=np.float64) - mean), 1e-6))

    def __call__(self, k: Array, weights: Array | None = None) -> Array:
        """Centre kernel vectors (n x L), or weighted sums of them whose weights total `weights`."""
        shift = self.shift if weights is None else np.outer(weights, self.shift)
        centred: Array = (k - k.mean(axis=1, keepdims=True) - shift) / self.scale
        return centred
