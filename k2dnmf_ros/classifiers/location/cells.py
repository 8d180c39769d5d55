"""The cells of a feature map, each described with its surroundings."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.locator import Point
from k2dnmf_ros.classifiers.windows import dilated

BIAS = 5.0
"""A constant feature, large enough that a ridge penalty leaves its weight almost free."""
_NEIGHBOUR_STEP = 2
_NEIGHBOUR_DIRECTIONS = 16
_NEIGHBOUR_WEIGHT = np.float32(0.7)
_LOYALTY_REACH = 0.12


@cache
def cell_centres(rows: int, columns: int) -> Array:
    """Return each cell's x and y, in reading order."""
    y, x = np.indices((rows, columns)).reshape(2, -1) + 0.5
    return np.column_stack([x / columns, y / rows]).astype(np.float32)


def closeness(centres: Array, near: Point | None) -> Array:
    """Return 1 for a cell at `near`, falling to 0 further off, and all 0 if there is no `near`."""
    if near is None:
        return np.zeros(len(centres), np.float32)
    bump: Array = np.exp(np.square((centres - near) / _LOYALTY_REACH).sum(axis=1) / -2)
    return bump


@dataclass(frozen=True)
class Projection:
    """Principal components, the main one first."""

    matrix: Array
    offset: Array

    def __call__(self, maps: Array) -> Array:
        """Return N x cells x components."""
        projected: Array = maps.reshape(len(maps), -1, maps.shape[-1]) @ self.matrix - self.offset
        return projected


@dataclass(frozen=True)
class CellFeatures:
    """A cell's own parts, the strongest around it, and those of cells further off.

    The last let a hollow target, such as a gate, find its middle.
    """

    own: Projection
    around: Projection

    def __call__(self, maps: Array) -> Array:
        """Return N x cells x F, starting with the cell's own components."""
        own, around = self.own(maps), self.around(dilated(maps))
        main = around[..., :_NEIGHBOUR_DIRECTIONS]
        neighbours, weights = _neighbours(*maps.shape[1:3], main.shape[2])
        further = main.take(neighbours, axis=1).reshape(*own.shape[:2], -1)
        further *= weights
        return np.concatenate([own, around, further, _bias(*own.shape[:2])], axis=2)


@lru_cache(maxsize=2)
def _bias(frames: int, cells: int) -> Array:
    return np.full((frames, cells, 1), BIAS, np.float32)


@cache
def _neighbours(rows: int, columns: int, directions: int) -> tuple[Array, Array]:
    """Return cells x 8 indices, and their directions' weights, which are zero off the map."""
    step = _NEIGHBOUR_STEP
    index = np.pad(np.arange(rows * columns).reshape(rows, columns), step, constant_values=-1)
    corners = [(y * step, x * step) for y in range(3) for x in range(3) if (y, x) != (1, 1)]
    found = np.column_stack([index[y : y + rows, x : x + columns].ravel() for y, x in corners])
    return found, (found >= 0).repeat(directions, axis=1) * _NEIGHBOUR_WEIGHT
