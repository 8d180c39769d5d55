"""The regions that a frame is judged by."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from k2dnmf_ros.arrays import Array


@dataclass(frozen=True)
class Window:
    """A square of pools that slides over the map."""

    side: int
    """0 for the whole frame."""
    stride: int = 1


def windows_of(maps: Array, sizes: Sequence[Window], context: float) -> tuple[Array, list[int]]:
    """Return the windows of all sizes, smallest first (N x W x D), and how many each size has.

    A window holds each part's strongest response within it, less a share of the frame's mean. What
    a frame shows everywhere is its water, and what stands out from that is the evidence.
    """
    N, rows, columns, D = maps.shape
    pooled, grown = list[Array](), maps
    for size in sizes:
        if not size.side:
            pooled.append((pooled[-1] if pooled else maps.reshape(N, -1, D)).max(1, keepdims=True))
            continue
        # Each size grows from the maxima of the one before.
        grown = _grown(_grown(grown, rows, size).swapaxes(1, 2), columns, size).swapaxes(1, 2)
        kept = _starts(*grown.shape[1:3], size.stride)
        pooled.append(grown.reshape(N, -1, D)[:, kept])
    windows = np.concatenate(pooled, axis=1)
    shares = np.full((1, rows * columns), context / (rows * columns), np.float32)
    windows -= shares @ maps.reshape(N, -1, D)
    return windows, [each.shape[1] for each in pooled]


def _grown(maxima: Array, length: int, size: Window) -> Array:
    """Widen running maxima down the rows of a map that had `length` rows."""
    covered = length + 1 - maxima.shape[1]
    while (step := min(covered, min(size.side, length) - covered)) > 0:
        maxima, covered = np.maximum(maxima[:, :-step], maxima[:, step:]), covered + step
    return maxima


@cache
def _starts(rows: int, columns: int, stride: int) -> slice | Array:
    """Pick windows at the stride, and the last of each row and column, so that all is covered."""
    down, across = (np.union1d(np.arange(0, count, stride), count - 1) for count in (rows, columns))
    return slice(None) if stride == 1 else np.add.outer(down * columns, across).ravel()
