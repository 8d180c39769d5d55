"""What lies in and around a box, as the vector from which its correction is regressed."""

import math
from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.cells import BIAS
from k2dnmf_ros.rows import row_sums

_MARGIN = 0.04
"""Added to a size wherever it is a unit, so that a tiny box can still see and move far enough."""
_PATCH_CELLS, _PATCH_CONTEXT = 8, 1.6
_MAP_CELLS, _MAP_COMPONENTS, _MAP_CONTEXT, _SMALLEST_MAP_VIEW = 4, 24, 1.3, (0.17, 0.22)
_PATCH_SIDE = 2 * _PATCH_CELLS + 1
_COLOUR_WEIGHT = 2.0
Sizes = TypeVar("Sizes", float, Array)


def step_unit(sizes: Sizes) -> Sizes:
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
    width, height = math.exp(log_width), math.exp(log_height)
    seen = width * _PATCH_CONTEXT + _MARGIN, height * _PATCH_CONTEXT + _MARGIN
    patch = _resample(contrast, x, y, seen, _PATCH_SIDE)
    here, beside, middles = _samples(patch[0, 0].size)
    edges = row_sums(np.abs(patch.take(here) - patch.take(beside))).ravel()
    gain = 1 / (cv2.mean(edges)[0] + 4e-3)
    seen = (
        max(width * _MAP_CONTEXT, _SMALLEST_MAP_VIEW[0]),
        max(height * _MAP_CONTEXT, _SMALLEST_MAP_VIEW[1]),
    )
    return np.concatenate(
        [
            np.sqrt(edges * (4 * gain)) - 2,
            patch.take(middles) * (_COLOUR_WEIGHT * gain),
            _resample(components, x, y, seen, _MAP_CELLS).ravel(),
            (log_width + 1.5, log_height + 1.5, BIAS),
        ],
        dtype=np.float32,
    )


@cache
def _samples(channels: int) -> tuple[Array, Array, Array]:
    """Index a patch, whose cells are 2x2 pixels.

    The first two give the ends of each cell's slopes, across and then down. The last is a pixel
    of each cell.
    """
    index = np.arange(_PATCH_SIDE**2 * channels).reshape(_PATCH_SIDE, _PATCH_SIDE, -1)
    cells = index[:-1, :-1].reshape(_PATCH_CELLS, 2, _PATCH_CELLS, -1).swapaxes(1, 2)
    here = cells.reshape(_PATCH_CELLS**2, -1)
    beside = np.vstack([here + channels, here + _PATCH_SIDE * channels])
    return np.vstack([here, here]), beside, index[1::2, 1::2].ravel()


def _resample(image: Array, x: float, y: float, size: tuple[float, float], side: int) -> Array:
    height, width = image.shape[:2]
    dx, dy, middle = size[0] * width / side, size[1] * height / side, (side - 1) / 2
    to_image = [[dx, 0, x * width - 0.5 - dx * middle], [0, dy, y * height - 0.5 - dy * middle]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        image, np.array(to_image), (side, side), None, flags, cv2.BORDER_REPLICATE
    )
