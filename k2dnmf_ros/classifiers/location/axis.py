"""The direction of a long target, such as a pipe, a cable or a path marker."""

import math

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.locator import Location

_REACH = 0.16
"""The spread of the neighbourhood that is looked at, unless a small box narrows it."""
_BLUR = 1.0
_CHANNEL_WEIGHTS = np.array([1, 4, 4])
"""Shadows, caustics and lane lines have edges in luminance, and paint has them in colour."""
_LEAST_COHERENCE = 0.25


def axis_at(contrast: Array, location: Location, size: tuple[float, float]) -> float | None:
    """Return the angle along which the edges at a location run, or None if they share none.

    `size` is the frame's width and height in the camera's own pixels, whose angles are wanted.
    """
    height, width = contrast.shape[:2]
    spread = min(max(location.size) / 2, _REACH) if location.size else _REACH
    across, down = (
        np.exp(np.square(((np.arange(n) + 0.5) / n - centre) / max(spread, 0.02)) / -2, dtype="f4")
        for n, centre in zip((width, height), location.centre, strict=True)
    )
    smooth = cv2.GaussianBlur(contrast, (0, 0), _BLUR)
    dx: Array = cv2.Scharr(smooth, -1, 1, 0)
    dy: Array = cv2.Scharr(smooth, -1, 0, 1)
    # Each channel's structure tensor. One whose edges agree on a direction counts for more.
    xx, xy, yy = (
        across @ (down @ product.reshape(height, -1)).reshape(width, -1).astype(float)
        for product in (dx * dx, dx * dy, dy * dy)
    )
    doubled, energy = xx - yy + 2j * xy, xx + yy + 1e-30
    weights = _CHANNEL_WEIGHTS[: len(energy)] * np.square(np.abs(doubled) / energy)
    total = weights @ doubled
    if abs(total) <= _LEAST_COHERENCE * (weights @ energy):
        return None
    # Only now in the camera's proportions: blurred texture has no direction in the frame's own.
    normal = float(np.angle(total)) / 2
    angle = math.atan2(math.cos(normal) * size[1] / height, -math.sin(normal) * size[0] / width)
    return (angle + math.pi / 2) % math.pi - math.pi / 2
