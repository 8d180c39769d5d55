"""A box round the target: the cells vote for one, and a close look at it moves its edges.

A box is held as x, y, log width and log height, in which its errors are alike at any size.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.cells import BIAS, CellFeatures, cell_centres, closeness
from k2dnmf_ros.classifiers.location.locator import Location, Point
from k2dnmf_ros.features.extractor import Features

_SHARPNESS = 14.0
_VOTING_REACH = 0.2, 0.27
_LOYALTY = 0.25
"""The share of the highest heat by which the cells near the last location are favoured."""
_LOG_SIZES = math.log(0.01), math.log(1.5)
_MARGIN = 0.03
"""Added to a size wherever it is a unit, so that a tiny box can still see and move far enough."""
_PATCH_CELLS, _PATCH_CONTEXT = 8, 1.6
_MAP_CELLS, _MAP_COMPONENTS, _MAP_CONTEXT, _SMALLEST_MAP_VIEW = 4, 24, 1.3, (0.17, 0.22)
_ONES = np.ones(3, np.float32)
_Sizes = TypeVar("_Sizes", float, Array)


def offset_unit(sizes: _Sizes) -> _Sizes:
    """Return the unit in which a cell votes for its offset from a box's centre."""
    unit: _Sizes = (0.2 * sizes) ** 0.5
    return unit


def step_unit(sizes: _Sizes) -> _Sizes:
    """Return the unit in which a refinement moves a box's centre."""
    return sizes + _MARGIN


def components_of(cells: Array, shape: tuple[int, ...]) -> Array:
    """Lay out the main components of one frame's cell features as a map."""
    laid_out = cells[:, :_MAP_COMPONENTS].reshape(*shape[:2], -1)
    # OpenCV 4.5 cannot take an image of one pixel.
    return laid_out.repeat(2 if len(cells) == 1 else 1, axis=0)


def close_look(contrast: Array, components: Array, box: Sequence[float]) -> Array:
    """Describe a box and its margin by edges, colours and parts, on grids that scale with it."""
    x, y, log_width, log_height = box
    width, height, side = math.exp(log_width), math.exp(log_height), 2 * _PATCH_CELLS
    seen = width * _PATCH_CONTEXT + _MARGIN, height * _PATCH_CONTEXT + _MARGIN
    patch = _resample(contrast, x, y, seen, side + 1)
    corner = patch[:-1, :-1]
    # Slopes across, slopes down and colours lie above one another, and are halved in one call.
    layers = cv2.absdiff(corner, patch[:-1, 1:]), cv2.absdiff(corner, patch[1:, :-1]), corner
    cells = cv2.resize(np.concatenate(layers), (_PATCH_CELLS, 3 * _PATCH_CELLS))
    slopes, colours = cells[:side].reshape(side * _PATCH_CELLS, -1), cells[side:]
    edges = np.dot(slopes, _ONES[: slopes.shape[1]])
    colours = cv2.subtract(colours, cv2.mean(colours)).ravel()  # type: ignore[call-overload]
    seen = (
        max(width * _MAP_CONTEXT, _SMALLEST_MAP_VIEW[0]),
        max(height * _MAP_CONTEXT, _SMALLEST_MAP_VIEW[1]),
    )
    return np.concatenate(
        [
            np.sqrt(edges * (4 / (cv2.mean(edges)[0] + 1e-3))) - 2,
            colours * (0.5 / (cv2.norm(colours) / len(colours) ** 0.5 + 1e-3)),
            _resample(components, x, y, seen, _MAP_CELLS).ravel(),
            (log_width + 1.5, log_height + 1.5, BIAS),
        ],
        dtype=np.float32,
    )


def _resample(image: Array, x: float, y: float, size: tuple[float, float], side: int) -> Array:
    height, width = image.shape[:2]
    dx, dy, middle = size[0] * width / side, size[1] * height / side, (side - 1) / 2
    to_image = [[dx, 0, x * width - 0.5 - dx * middle], [0, dy, y * height - 0.5 - dy * middle]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        image, np.array(to_image), (side, side), None, flags, cv2.BORDER_REPLICATE
    )


@dataclass(frozen=True)
class BoxLocator:
    """Ridge regressions, all in closed form."""

    cells: CellFeatures
    votes: Array
    """F x 5: a cell's heat, its offset from the box's centre, and the box's log size."""
    refinements: tuple[Array, ...]
    """Each from a close look to a correction of the box's four numbers."""

    def locate(self, features: Features, near: Point | None) -> Location:
        """Return the box, cut to the frame."""
        cells = self.cells(features.map[None])[0]
        box = _elect(cells @ self.votes, features.map.shape, near)
        components = components_of(cells, features.map.shape)
        for refinement in self.refinements:
            correction = close_look(features.contrast, components, box) @ refinement
            box = _moved(box, correction.tolist(), step_unit)
        x, y, half_width, half_height = *box[:2], math.exp(box[2]) / 2, math.exp(box[3]) / 2
        left, right = max(x - half_width, 0), min(x + half_width, 1)
        top, bottom = max(y - half_height, 0), min(y + half_height, 1)
        return Location(((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top))


def _elect(votes: Array, shape: tuple[int, ...], near: Point | None) -> Sequence[float]:
    """Average the votes of the cells around the hottest."""
    heat, centres = votes[:, 0], cell_centres(*shape[:2])
    favoured = heat + _LOYALTY * max(heat.max(), 0) * closeness(centres, near) if near else heat
    voters = _voters(*shape[:2])[favoured.argmax()]
    heat = heat[voters]
    shares = np.exp(_SHARPNESS * (heat - heat.max()))
    shares /= shares.sum()
    _, dx, dy, *log_size = (shares @ votes.take(voters, axis=0)).tolist()
    x, y = (shares @ centres.take(voters, axis=0)).tolist()
    return _moved(_bounded(x, y, *log_size), (dx, dy, 0, 0), offset_unit)


@cache
def _voters(rows: int, columns: int) -> list[Array]:
    """List, for each cell, the cells that vote with it."""
    centres = cell_centres(rows, columns)
    return [
        np.flatnonzero((np.abs(centres - each) < _VOTING_REACH).all(axis=1)) for each in centres
    ]


def _moved(
    box: Sequence[float], by: Sequence[float], unit: Callable[[float], float]
) -> Sequence[float]:
    x, y, log_width, log_height = box
    return _bounded(
        x + by[0] * unit(math.exp(log_width)),
        y + by[1] * unit(math.exp(log_height)),
        log_width + by[2],
        log_height + by[3],
    )


def _bounded(x: float, y: float, *log_size: float) -> Sequence[float]:
    least, most = _LOG_SIZES
    return min(max(x, 0), 1), min(max(y, 0), 1), *(min(max(s, least), most) for s in log_size)
