"""Sums and lengths along an array's last axis. On short rows, BLAS is far faster than numpy."""

from functools import cache

import numpy as np

from k2dnmf_ros.arrays import Array


def row_sums(X: Array) -> Array:
    """Add up each row, and keep its axis."""
    sums: Array = X @ _ones(X.shape[-1])
    return sums


def squared_lengths(X: Array) -> Array:
    """Add up the squares in each row, and keep its axis."""
    return row_sums(np.square(X))


def unit_rows(X: Array, softness: float = 1e-12) -> Array:
    """Scale each row to unit length. One that is much shorter than `softness` stays short."""
    unit: Array = X / np.sqrt(squared_lengths(X) + softness**2)
    return unit


@cache
def _ones(count: int) -> Array:
    return np.ones((count, 1), np.float32)
