"""A box round the target: the cells vote for one, and close looks at it move its edges.

A box is held as x, y, log width and log height, in which its errors are alike at any size.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.cells import CellFeatures, cell_centres, closeness
from k2dnmf_ros.classifiers.location.close_look import Sizes, close_look, components_of, step_unit
from k2dnmf_ros.classifiers.location.locator import Location, Point
from k2dnmf_ros.features.extractor import Features
from k2dnmf_ros.rows import row_sums

_SHARPNESS = 22.0
_VOTING_REACH = 0.2, 0.27
_LOYALTY = 0.25
"""The share of the highest heat by which the cells near the last location are favoured."""
_STAGES = (0.16, 0.16, math.inf, math.inf)
"""For each close look, the rough correction below which the fine one is taken in its place."""
_SETTLED = 0.075
"""A fine correction below this ends the looks."""
_SIZE_SLACK = 1.7
"""How much less a change of log size counts than a step of the centre."""
_LOG_SIZES = math.log(0.01), math.log(1.5)


def offset_unit(sizes: Sizes) -> Sizes:
    """Return the unit in which a cell votes for its offset from a box's centre."""
    unit: Sizes = (0.2 * sizes) ** 0.5
    return unit


@dataclass(frozen=True)
class BoxLocator:
    """Ridge regressions, all in closed form."""

    cells: CellFeatures
    votes: Array
    """F x 5: a cell's heat, its offset from the box's centre, and the box's log size."""
    rough: Array
    """From a close look to a correction of the box's four numbers, for a box that is far off."""
    fine: Array
    """The same, for one that is nearly right."""

    def locate(self, features: Features, near: Point | None) -> Location:
        """Return the box, cut to the frame."""
        cells = self.cells(features.map[None])[0]
        box = _elect(cells @ self.votes, features.map.shape, near)
        box = self._refine(box, features.contrast, components_of(cells, features.map.shape))
        x, y, half_width, half_height = *box[:2], math.exp(box[2]) / 2, math.exp(box[3]) / 2
        left, right = max(x - half_width, 0), min(x + half_width, 1)
        top, bottom = max(y - half_height, 0), min(y + half_height, 1)
        return Location(((left + right) / 2, (top + bottom) / 2), (right - left, bottom - top))

    def _refine(self, box: Sequence[float], contrast: Array, components: Array) -> Sequence[float]:
        """Look and correct until the box settles. A small target takes the most looks."""
        for near_enough in _STAGES:
            both = (close_look(contrast, components, box) @ self._both).tolist()
            is_near = _length(both[:4]) < near_enough
            correction = both[4:] if is_near else both[:4]
            box = _moved(box, correction, step_unit)
            if is_near and _length(correction) < _SETTLED:
                break
        return box

    @cached_property
    def _both(self) -> Array:
        return np.hstack([self.rough, self.fine])


def _length(correction: Sequence[float]) -> float:
    dx, dy, wider, higher = map(abs, correction)
    return max(dx, dy, wider / _SIZE_SLACK, higher / _SIZE_SLACK)


def _elect(votes: Array, shape: tuple[int, ...], near: Point | None) -> Sequence[float]:
    """Average the votes of the cells around the hottest."""
    heat = votes[:, 0]
    if near:
        heat = heat + _LOYALTY * max(heat.max(), 0) * closeness(cell_centres(*shape[:2]), near)
    voters, centres = _voters(*shape[:2])[heat.argmax()]
    votes = votes.take(voters, 0)
    heat = votes[:, 0]
    shares = np.exp(_SHARPNESS * (heat - heat[heat.argmax()]))
    shares /= row_sums(shares)
    _, dx, dy, log_width, log_height = (shares @ votes).tolist()
    x, y = (shares @ centres).tolist()
    return _moved(_bounded(x, y, log_width, log_height), (dx, dy, 0, 0), offset_unit)


@cache
def _voters(rows: int, columns: int) -> list[tuple[Array, Array]]:
    """List, for each cell, the cells that vote with it, and their centres."""
    centres = cell_centres(rows, columns)
    reached = ((np.abs(centres - each) < _VOTING_REACH).all(axis=1) for each in centres)
    return [(np.flatnonzero(each), centres[each]) for each in reached]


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


def _bounded(x: float, y: float, log_width: float, log_height: float) -> Sequence[float]:
    least, most = _LOG_SIZES
    return (
        min(max(x, 0), 1),
        min(max(y, 0), 1),
        min(max(log_width, least), most),
        min(max(log_height, least), most),
    )
