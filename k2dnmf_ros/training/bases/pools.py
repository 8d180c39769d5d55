"""What shapes the row basis: windows over the positions of a frame's columns."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size

_POOL_REACH = 0.75
"""How far a pool extends from its centre, in grid cells."""


def pool_grid(size: Size, count: int) -> Size:
    """Lay up to `count` pools over a frame, as nearly square as they can be."""
    rows = max(1, round((count * size[1] / size[0]) ** 0.5))
    return count // rows, rows


def tent_pools(tiles: Size, pools: Size) -> Array:
    """Return a start for R (n x q): overlapping windows, which stay local.

    They are zero away from their cell of the grid, and the update rule keeps zeros at zero.
    """
    return np.kron(_tents(tiles[1], pools[1]), _tents(tiles[0], pools[0])).astype(np.float32)


def free_pools(length: int, count: int, rng: np.random.Generator) -> Array:
    """Return a start of windows along one line, with no zeros, so that they may move anywhere."""
    return (_tents(length, count) + rng.uniform(0, 0.01, (length, count))).astype(np.float32)


def same_everywhere(S: Array, grid: Size) -> Array:
    """Average the row moments over all pairs of tiles that lie the same distance apart.

    A target may be anywhere. Left as it is, S makes the pools follow the training scenery.
    """
    y, x = np.divmod(np.arange(len(S), dtype=np.int32), grid[0])
    offsets = np.abs(y[:, None] - y) * grid[0] + np.abs(x[:, None] - x)
    means = np.bincount(offsets.ravel(), S.ravel()) / np.bincount(offsets.ravel())
    averaged: Array = means[offsets]
    return averaged


def _tents(length: int, count: int) -> Array:
    positions = (np.arange(length) + 0.5) * count / length
    offsets = np.abs(positions[:, None] - (np.arange(count) + 0.5))
    tents: Array = np.maximum(1 - offsets / _POOL_REACH, 0)
    return tents
