"""The column basis C = phi(Z) E, the row basis R, and the features that they give."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.factorisation.kernel import Centring, Kernel
from k2dnmf_ros.factorisation.update import factorise
from k2dnmf_ros.rows import unit_rows

ONE_ROW = np.ones((1, 1), np.float32)
"""The factor `down` of a row basis that takes all of a frame's columns as one row."""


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
        return self._finish(A @ self._scaled)

    def block_k(self, blocks: Array) -> Array:
        """Return each landmark's highest kernel value in each block of columns.

        `blocks` is members x n x m, and the result is n x L.
        """
        # The kernel rises with z.x, so only a block's highest product need be raised to a power.
        highest = blocks[0] @ self._scaled
        for member in range(1, len(blocks)):
            np.maximum(highest, blocks[member] @ self._scaled, out=highest)
        return self._finish(highest)

    def _finish(self, products: Array) -> Array:
        k = self.kernel.from_products(products)
        return self.centring(k) if self.centring else k

    @cached_property
    def _scaled(self) -> Array:
        return np.ascontiguousarray(self.kernel.scale * self.Z.T)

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
    down: Array
    across: Array
    """The nonnegative factors of R, each of positions x pools along one side of the frame."""

    @property
    def pools(self) -> tuple[int, int]:
        """How many lie down the frame, and how many across."""
        return self.down.shape[1], self.across.shape[1]

    @property
    def R(self) -> Array:
        """The whole row basis (n x q), for blocks and pools in reading order."""
        return np.kron(self.down, self.across)

    def features(self, blocks: Array) -> Array:
        """Return Y = E' k(Z, A) R, which is p x q."""
        Y = self.landmarks.block_k(blocks)
        # Each factor sums over the first axis and adds its own as the last. R comes before E, which
        # makes the wide product q x n x L rather than p x n x L.
        for factor in (self.down, self.across):
            Y = Y.reshape(len(factor), -1).T @ factor
        Y = Y.reshape(len(self.E), -1)
        return Y if self._is_reduced else self.E.T @ Y

    @cached_property
    def _is_reduced(self) -> bool:
        return np.array_equal(self.E, np.eye(len(self.E)))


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


def reduced_set(landmarks: Landmarks, E: Array) -> tuple[Landmarks, Array]:
    """Replace each part by one landmark in the mean direction of its own, so that E becomes I.

    Under a steep kernel a part is a few like landmarks, and one column stands in for them well.
    """
    Z = unit_rows(E.T @ landmarks.Z)
    return Landmarks.of(Z, landmarks.kernel, centred=False), np.eye(len(Z), dtype=E.dtype)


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
