"""The direction of a long target, such as a pipe, a cable or a path marker."""

import math

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.locator import Location

_POINT_REACH = 0.12
"""The spread of the neighbourhood that is looked at, where there is no box to give one."""
_LEAST_COHERENCE = 0.3


def axis_at(contrast: Array, location: Location) -> tuple[float, float] | None:
    """Return the direction along which the edges at a location run, or None if they share none."""
    height, width = contrast.shape[:2]
    spread = max(location.size) / 3 if location.size else _POINT_REACH
    across, down = (
        np.exp(np.square(((np.arange(n) + 0.5) / n - centre) / spread) / -2).astype(np.float32)
        for n, centre in zip((width, height), location.centre, strict=True)
    )
    smooth: Array = cv2.GaussianBlur(contrast, (0, 0), 1.0)
    dx, dy = (
        np.array(cv2.Scharr(smooth, -1, order, 1 - order), np.float32).reshape(height, width, -1)
        for order in (1, 0)
    )
    xx, xy, yy = (
        float(down @ np.einsum("yxc,yxc->yx", a, b) @ across)
        for a, b in ((dx, dx), (dx, dy), (dy, dy))
    )
    if math.hypot(xx - yy, 2 * xy) <= _LEAST_COHERENCE * (xx + yy):
        return None
    normal = math.atan2(2 * xy, xx - yy) / 2
    return -math.sin(normal) / width, math.cos(normal) / height
