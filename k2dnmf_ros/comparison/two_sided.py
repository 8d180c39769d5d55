"""The linear methods. Each finds a left and a right basis, and its features are U' A V."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.factorisation.bases import second_moments
from k2dnmf_ros.factorisation.update import factorise
from k2dnmf_ros.training.bases.pools import free_pools
from k2dnmf_ros.training.recipe import PRESETS

_VARIANCE_KEPT = 0.9


@dataclass(frozen=True)
class TwoSided:
    """U (m x p) and V (n x q)."""

    U: Array
    V: Array

    def transform(self, frame: Array) -> Array:
        """Return the flattened features of a grey uint8 frame (m x n)."""
        features: Array = self.U.T @ _pixels(frame) @ self.V
        return features.ravel()


def bdpca(frames: Sequence[Array], iterations: int, rng: np.random.Generator) -> TwoSided:
    """Bidirectional PCA: the eigenvectors of the column scatter and of the row scatter."""
    mean = _mean(frames)
    U = _principal(second_moments((_pixels(frame) - mean).T for frame in frames))
    V = _principal(second_moments(_pixels(frame) - mean for frame in frames))
    return TwoSided(U, V)


def rc2dpca(frames: Sequence[Array], iterations: int, rng: np.random.Generator) -> TwoSided:
    """2DPCA along the rows, then along the columns of that result."""
    mean = _mean(frames)
    V = _principal(second_moments(_pixels(frame) - mean for frame in frames))
    U = _principal(second_moments(((_pixels(frame) - mean) @ V).T for frame in frames))
    return TwoSided(U, V)


def nmf_2d(frames: Sequence[Array], iterations: int, rng: np.random.Generator) -> TwoSided:
    """2DNMF: K2DNMF's two factorisations with no kernel, on the pixels themselves."""
    (m, n), paper = frames[0].shape, PRESETS["paper"].ranks
    G = second_moments(_pixels(frame).T for frame in frames)
    U = factorise(free_pools(m, min(paper.column_rank, m), rng), G, None, iterations)
    S = second_moments(U.T @ _pixels(frame) for frame in frames)
    return TwoSided(U, factorise(free_pools(n, min(paper.row_rank, n), rng), S, None, iterations))


def _pixels(frame: Array) -> Array:
    return frame.astype(np.float32) / np.float32(255)


def _mean(frames: Sequence[Array]) -> Array:
    return np.asarray(sum(map(_pixels, frames)) / np.float32(len(frames)))


def _principal(scatter: Array) -> Array:
    """Return the fewest leading eigenvectors that hold 90% of the variance."""
    variances, directions = np.linalg.eigh(scatter)
    held = np.cumsum(variances[::-1].clip(0))
    count = int(np.searchsorted(held, _VARIANCE_KEPT * held[-1])) + 1
    return directions[:, ::-1][:, :count].astype(np.float32)
