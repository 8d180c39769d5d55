"""The regions that a frame is judged by."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from k2dnmf_ros.arrays import Array

_Plan = tuple[list[int], Array]
"""How to find the maxima of squares: the shifts that grow them, and the squares to keep."""


class Window(NamedTuple):
    """A square of pools that slides over the map."""

    side: int
    """0 for the whole frame."""
    stride: int = 1


def windows_of(maps: Array, sizes: Sequence[Window], context: float) -> tuple[Array, list[int]]:
    """Return the windows of all sizes, smallest first (N x W x D), and how many each size has.

    A window is each part's maximum there, less the share `context` of its mean over the frame: what
    a frame shows everywhere is its water, and what stands out from that is the evidence.
    """
    N, rows, columns, D = maps.shape
    cells: Array = maps.reshape(N, -1, D)
    pooled, maxima = [], cells
    for shifts, starts in _plans(rows, columns, *sizes):
        maxima = _grown(maxima, shifts)
        pooled.append(maxima.take(starts, 1))
    windows = np.concatenate(pooled, 1)
    windows -= _even_shares(rows * columns, context) @ cells
    return windows, [each.shape[1] for each in pooled]


def dilated(maps: Array) -> Array:
    """Return each part's maximum over each cell and the eight around it, as N x cells x D."""
    N, rows, columns, D = maps.shape
    padding, (shifts, starts) = _dilation(rows, columns)
    return _grown(maps.reshape(N, -1, D).take(padding, 1), shifts).take(starts, 1)


def _grown(maxima: Array, shifts: Sequence[int]) -> Array:
    """Widen the maxima of squares, which are listed by their first cell in reading order.

    Those that wrap round a row's end mean nothing, but numpy is much faster on unbroken runs.
    """
    for shift in shifts:
        maxima = np.maximum(maxima[:, :-shift], maxima[:, shift:])
    return maxima


@cache
def _plans(rows: int, columns: int, *sizes: Window) -> list[_Plan]:
    """Grow each size from the one before. The last window of each row and column is always kept."""
    plans, covered = [], [1, 1]
    for side, stride in sizes:
        shifts, starts = [], []
        for axis, (length, pitch) in enumerate(((rows, columns), (columns, 1))):
            wanted = min(side or length, length)
            while (step := min(covered[axis], wanted - covered[axis])) > 0:
                shifts.append(step * pitch)
                covered[axis] += step
            last = length - covered[axis]
            starts.append(pitch * np.append(np.arange(0, last, stride), last))
        plans.append((shifts, np.add.outer(*starts).ravel()))
    return plans


@cache
def _dilation(rows: int, columns: int) -> tuple[Array, _Plan]:
    padded = np.pad(np.arange(rows * columns).reshape(rows, columns), 1, "edge")
    return padded.ravel(), _plans(*padded.shape, Window(3))[0]


@cache
def _even_shares(count: int, total: float) -> Array:
    return np.full((1, count), total / count, np.float32)
