"""The kernel methods that take a whole frame as one vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.shrink import shrink
from k2dnmf_ros.factorisation.bases import Landmarks, column_basis
from k2dnmf_ros.factorisation.clustering import cluster, cluster_start
from k2dnmf_ros.factorisation.kernel import Kernel

SIZE = (80, 60)
"""PNMF's cost grows with the pixel count: at 320x240 one fit would take minutes."""
KERNEL = Kernel(1.0, 1 / (SIZE[0] * SIZE[1]), 2)
_FEATURES = 200
_TINY = np.float32(1e-12)


@dataclass(frozen=True)
class KernelProjection:
    """Features are k(x, Z) W, for vectors Z (L x m) and weights W (L x p)."""

    Z: Array
    W: Array

    @cached_property
    def _landmarks(self) -> Landmarks:
        return Landmarks(self.Z, KERNEL, None)

    def transform(self, frame: Array) -> Array:
        """Return the features of a grey uint8 frame."""
        features: Array = self._landmarks.k(vectors([frame])) @ self.W
        return features.ravel()


def vectors(frames: Sequence[Array]) -> Array:
    """Return one row of pixels from 0 to 1 for each frame."""
    return np.array([shrink(frame, SIZE).ravel() for frame in frames], np.float32) / np.float32(255)


def pnmf(frames: Sequence[Array], iterations: int, rng: np.random.Generator) -> KernelProjection:
    """Polynomial NMF. A frame's features are its least-squares coefficients on phi(Z)."""
    Z, _ = pnmf_factors(vectors(frames), min(_FEATURES, len(frames)), iterations, rng)
    Z = Z.astype(np.float64)
    return KernelProjection(Z, np.linalg.pinv(KERNEL(Z, Z), rcond=1e-7, hermitian=True))


def pnmf_factors(
    X: Array, p: int, iterations: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Minimise |phi(X) - H phi(Z)| over nonnegative images Z (p x m) and coefficients H (N x p).

    Each factor is multiplied by the ratio of the negative to the positive part of its gradient.
    For a kernel of degree two, the kernel's slope is its base, up to a constant that cancels.
    """
    Z, groups = cluster(X, p, rng)
    Z = Z + np.float32(0.01)
    H = rng.uniform(0, 0.2 / p, (len(X), p)).astype(np.float32)
    H[np.arange(len(X)), groups] += 0.9
    for _ in range(iterations):
        base_xz, base_zz = (KERNEL.offset + KERNEL.scale * (side @ Z.T) for side in (X, Z))
        H = np.maximum(H * base_xz**2 / (H @ base_zz**2 + _TINY), _TINY)
        ratio = ((H * base_xz).T @ X) / (((H.T @ H) * base_zz) @ Z + _TINY)
        Z = np.maximum(Z * np.sqrt(ratio), _TINY)
    return Z, H


def mknmf(frames: Sequence[Array], iterations: int, rng: np.random.Generator) -> KernelProjection:
    """Mercer-kernel NMF: the basis is phi(X) W with W nonnegative, so only K is ever needed.

    This is K2DNMF's column factorisation, with whole frames for columns.
    """
    X = vectors(frames)
    start = cluster_start(X, min(_FEATURES, len(X)), rng)
    return KernelProjection(X, column_basis(Landmarks(X, KERNEL, None), [X], start, iterations))
