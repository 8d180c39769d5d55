"""A tile's pixels to a short column of comparable length."""

from dataclasses import dataclass

import numpy as np

from k2dnmf_ros.arrays import Array

_BLOCK = 160
"""Tiles whitened at once: OpenBLAS multiplies small matrices without repacking them."""


@dataclass(frozen=True)
class Whitening:
    """Evens out the tiles' main directions, then brings each tile close to unit length."""

    matrix: Array
    """Tile values x kept directions."""
    softness: float
    """Tiles much weaker than this stay short, so that noise does not pass for structure."""

    def __call__(self, tiles: Array) -> Array:
        """Return one column for each tile."""
        columns = np.empty((len(tiles), self.matrix.shape[1]), np.float32)
        for first in range(0, len(tiles), _BLOCK):
            block = slice(first, first + _BLOCK)
            np.matmul(tiles[block], self.matrix, out=columns[block])
        columns *= 1 / np.sqrt(np.einsum("ij,ij->i", columns, columns) + self.softness**2)[:, None]
        return columns
