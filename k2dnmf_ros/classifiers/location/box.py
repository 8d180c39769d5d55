"""A box round the target: the cells vote for one, and a close look at it moves its edges.

A box is held as x, y, log width and log height, in which its errors are alike at any size.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.cells import BIAS, CellFeatures, cell_centres, closeness
from k2dnmf_ros.classifiers.location.locator import Location, Point
from k2dnmf_ros.features.extractor import Features

_SHARPNESS = 8.0
_VOTING_REACH = 0.2, 0.27
_LOYALTY = 0.25
"""The share of the highest heat by which the cells near the last location are favoured."""
_LOG_SIZES = np.log([0.01, 1.5])
_MARGIN = 0.03
"""Added to a size wherever it is a unit, so that a tiny box can still see and move far enough."""
_PATCH, _PATCH_CELLS, _PATCH_CONTEXT = 32, 8, 1.6
_MAP_CELLS, _MAP_COMPONENTS, _MAP_CONTEXT, _SMALLEST_MAP_VIEW = 4, 24, 1.3, (0.17, 0.22)


def offset_unit(log_sizes: Array) -> Array:
    """Return the unit in which a cell votes for its offset from a box's centre."""
    unit: Array = np.sqrt(0.2 * np.exp(log_sizes))
    return unit


def step_unit(log_sizes: Array) -> Array:
    """Return the unit in which a refinement moves a box's centre."""
    unit: Array = np.exp(log_sizes) + _MARGIN
    return unit


def components_of(cells: Array, shape: tuple[int, ...]) -> Array:
    """Lay out the main components of one frame's cell features as a map."""
    laid_out = cells[:, :_MAP_COMPONENTS].reshape(*shape[:2], -1)
    # OpenCV 4.5 cannot take an image of one pixel.
    return laid_out.repeat(2 if len(cells) == 1 else 1, axis=0)


def close_look(contrast: Array, components: Array, box: Array) -> Array:
    """Describe a box and its margin by edges, colours and parts, on grids that scale with it."""
    x, y, width, height = box[0], box[1], *np.exp(box[2:])
    seen = width * _PATCH_CONTEXT + _MARGIN, height * _PATCH_CONTEXT + _MARGIN
    patch, coarse = _resample(contrast, x, y, seen, _PATCH), (_PATCH_CELLS, _PATCH_CELLS)
    slopes = (np.abs(cv2.Sobel(patch, -1, dx, 1 - dx)) for dx in (0, 1))
    edges = np.array([cv2.resize(each, coarse, None, 0, 0, cv2.INTER_AREA) for each in slopes])
    edges = edges.reshape(2 * _PATCH_CELLS**2, -1).sum(axis=1)
    colours = cv2.resize(patch, coarse, None, 0, 0, cv2.INTER_AREA).reshape(_PATCH_CELLS**2, -1)
    colours = (colours - colours.mean(axis=0)).ravel()
    seen = (
        max(width * _MAP_CONTEXT, _SMALLEST_MAP_VIEW[0]),
        max(height * _MAP_CONTEXT, _SMALLEST_MAP_VIEW[1]),
    )
    return np.concatenate(
        [
            2 * np.sqrt(edges / (edges.mean() + 1e-3)) - 2,
            colours * (0.5 / (np.sqrt(colours @ colours / len(colours)) + 1e-3)),
            _resample(components, x, y, seen, _MAP_CELLS).ravel(),
            box[2:] + 1.5,
            [BIAS],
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
        box = _elect(cells @ self.votes, cell_centres(*features.map.shape[:2]), near)
        components = components_of(cells, features.map.shape)
        for refinement in self.refinements:
            correction = close_look(features.contrast, components, box) @ refinement
            correction[:2] *= step_unit(box[2:])
            box = _bounded(box + correction)
        half = np.exp(box[2:]) / 2
        low, high = np.maximum(box[:2] - half, 0), np.minimum(box[:2] + half, 1)
        x, y, width, height = np.concatenate([(low + high) / 2, high - low]).tolist()
        return Location((x, y), (width, height))


def _elect(votes: Array, centres: Array, near: Point | None) -> Array:
    """Average the votes of the cells around the hottest."""
    heat = votes[:, 0]
    peak = (heat + _LOYALTY * max(heat.max(), 0) * closeness(centres, near)).argmax()
    voters = (np.abs(centres - centres[peak]) < _VOTING_REACH).all(axis=1)
    shares = np.exp(_SHARPNESS * (heat[voters] - heat[voters].max()))
    shares /= shares.sum()
    offset, log_size = (shares @ votes[voters, 1:]).reshape(2, 2)
    centre = shares @ centres[voters] + offset * offset_unit(log_size.clip(*_LOG_SIZES))
    return _bounded(np.concatenate([centre, log_size], dtype=float))


def _bounded(box: Array) -> Array:
    bounded: Array = box.clip((0, 0, *_LOG_SIZES[[0, 0]]), (1, 1, *_LOG_SIZES[[1, 1]]))
    return bounded
