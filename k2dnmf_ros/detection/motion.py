"""How the contents of a box have moved between two frames, by median flow."""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array

_STEPS = np.linspace(0.05, 0.95, 4)
_GRID = np.dstack(np.meshgrid(_STEPS, _STEPS)).reshape(-1, 2)
_WINDOW, _LEVELS = (11, 11), 2
_FEWEST_POINTS, _OUTLIERS = 4, 0.15
_NOISE = 6.0
"""The mean difference, in grey levels, up to which two patches show the same."""


def carried(
    corners: Array, before: Array, after: Array, towards: Array
) -> tuple[Array, bool] | None:
    """Move a box with the picture, and say whether it still holds the same there.

    `corners` is 2 x 2: the top left and the bottom right, as fractions of the frames.
    A gate moves against the pool that shows through it, so where the contents disagree, the box
    goes with those that take its centre `towards` the given point.
    Returns None if there is too little in the box to follow.
    """
    before, after = _grey(before), _grey(after)
    size = np.array(before.shape[::-1])
    starts = ((corners[0] + _GRID * (corners[1] - corners[0])) * size - 0.5).astype(np.float32)
    ends, found, differences = cv2.calcOpticalFlowPyrLK(
        before, after, starts, starts.copy(), winSize=_WINDOW, maxLevel=_LEVELS
    )
    starts, ends = ((points[found.ravel() > 0] + 0.5) / size for points in (starts, ends))
    if len(starts) < _FEWEST_POINTS:
        return None
    one, other = np.triu_indices(len(starts), 1)
    was, now = (np.hypot(*(points[one] - points[other]).T) for points in (starts, ends))
    growth = np.median(now / np.maximum(was, 1e-6))
    least, most = np.quantile(ends - growth * starts, (_OUTLIERS, 1 - _OUTLIERS), axis=0)
    moved = growth * corners + np.clip(towards - growth * corners.mean(axis=0), least, most)
    return moved, bool(differences[found > 0].max() < _NOISE)


def _grey(frame: Array) -> Array:
    return frame if frame.ndim == 2 else cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY)
