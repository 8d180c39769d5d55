"""The polynomial kernel, and its centring in feature space."""

from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array


@dataclass(frozen=True)
class Kernel:
    """k(z, x) = (offset + scale * z.x) ** degree."""

    offset: float
    scale: float
    degree: int

    def __call__(self, A: Array, Z: Array) -> Array:
        """Return k for each of the n columns A (n x m) and L landmarks Z (L x m), as n x L."""
        return self.from_products(A @ (self.scale * Z.T))

    def from_products(self, products: Array) -> Array:
        """Turn values of scale * z.x into k, in place. numpy's power is far slower."""
        products += self.offset
        return cv2.pow(products, self.degree, products)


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

    def __call__(self, k: Array) -> Array:
        """Centre kernel vectors, which lie along the last axis."""
        centred: Array = (k - k.mean(axis=-1, keepdims=True) - self.shift) / self.scale
        return centred
