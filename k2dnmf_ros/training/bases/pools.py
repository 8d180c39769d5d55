"""What shapes the row basis: windows over the positions of a frame's columns."""

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.picture import Size
from k2dnmf_ros.factorisation.update import factorise

_POOL_REACH = 0.75
"""How far a pool extends from its centre, in grid cells."""


def pool_grid(size: Size, count: int) -> Size:
    """Lay up to `count` pools over a frame, as nearly square as they can be."""
    rows = max(1, round((count * size[1] / size[0]) ** 0.5))
    return count // rows, rows


def learn_pools(H: Array, count: int, steps: int) -> Array:
    """Learn one factor of R (n x count) from the responses H, whose first axis is one side's n.

    It starts as overlapping windows, which stay local because the rule keeps zeros at zero.
    """
    lines = H.reshape(len(H), -1)
    S = _same_everywhere(lines @ lines.T)
    R = factorise(_tents(len(H), count).astype(np.float32), S, None, steps)
    R /= R.sum(axis=0) + np.float32(1e-20)
    return R


def free_pools(length: int, count: int, rng: np.random.Generator) -> Array:
    """Return a start of windows along one line, with no zeros, so that they may move anywhere."""
    return (_tents(length, count) + rng.uniform(0, 0.01, (length, count))).astype(np.float32)


def _same_everywhere(S: Array) -> Array:
    """Average the row moments over all pairs of positions that lie the same distance apart.

    A target may be anywhere. Left as it is, S makes the pools follow the training scenery.
    """
    offsets = np.abs(np.subtract(*np.indices(S.shape)))
    means = np.bincount(offsets.ravel(), S.ravel()) / np.bincount(offsets.ravel())
    averaged: Array = means[offsets]
    return averaged


def _tents(length: int, count: int) -> Array:
    positions = (np.arange(length) + 0.5) * count / length
    offsets = np.abs(positions[:, None] - (np.arange(count) + 0.5))
    tents: Array = np.maximum(1 - offsets / _POOL_REACH, 0)
    return tents
