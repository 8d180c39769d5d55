"""The dark bars that letterboxing and screen recording put round a picture.

Their edges would be the strongest in the frame, and would drown a faint target.
"""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array

_FLATNESS = 8
_STEP = 12
"""Levels by which the picture must be brighter than a bar, so that a dark scene has none."""


def fill_bars(frame: Array, level: int) -> Array:
    """Mirror the picture over any flat bars no brighter than `level`. Nothing in it moves."""
    across = frame.swapaxes(0, 1)
    top, bottom, left, right = (
        _thickness(side, level) for side in (frame, frame[::-1], across, across[::-1])
    )
    if not top + bottom + left + right:
        return frame
    picture = frame[top : len(frame) - bottom, left : len(across) - right]
    return cv2.copyMakeBorder(picture, top, bottom, left, right, cv2.BORDER_REFLECT)


def _thickness(lines: Array, level: int) -> int:
    """Count the first lines that are a bar, and the one that it shares with the picture."""
    if max(lines[0, lines.shape[1] // 2].tobytes()) > level:
        return 0
    quarter = lines[: len(lines) // 4 + 2]
    highest = quarter.max(axis=1).reshape(len(quarter), -1)
    spread = highest - quarter.min(axis=1).reshape(len(quarter), -1)
    is_bar = (highest.max(axis=1) <= level) & (spread.max(axis=1) <= _FLATNESS)
    count = int(is_bar[:-1].argmin())
    if not count or np.mean(quarter[count + 1]) < np.mean(quarter[0]) + _STEP:
        return 0
    return count + 1
