"""Whether a frame shows anything, and whether it has colour."""

import cv2

from k2dnmf_ros.arrays import Array

_BLACK, _WHITE, _FLAT = 10, 245, 1


def blankness(frame: Array) -> str:
    """Say "black", "white" or "flat" of a fitted frame that shows nothing, otherwise ""."""
    # Shrinking has averaged sensor noise away, so the extremes can be trusted.
    lows, highs, _, _ = zip(*map(cv2.minMaxLoc, cv2.split(frame)), strict=True)
    if max(highs) <= _BLACK:
        return "black"
    if min(lows) >= _WHITE:
        return "white"
    is_flat = all(high - low <= _FLAT for low, high in zip(lows, highs, strict=True))
    return "flat" if is_flat else ""


def is_grey(frame: Array) -> bool:
    """Whether a frame has no colour, however many channels it came in."""
    if frame.ndim == 2:
        return True
    blue, green, red = cv2.split(frame)
    return max(cv2.norm(blue, green, cv2.NORM_INF), cv2.norm(red, green, cv2.NORM_INF)) <= 3
