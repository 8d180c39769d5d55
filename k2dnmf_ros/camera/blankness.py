"""Whether a frame shows anything, and whether it has colour."""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.captions import could_be_captions, middle

_BLACK, _WHITE, _FLAT = 10, 245, 1
_DARK, _BRIGHT = 40, 230
"""Video's black is 16 and its white 235, and gain lifts the black further."""
_COARSE = (32, 24)
_FAINTEST_FEATURE = 3
"""Levels above the noise by which a cell of the coarse picture must stand out."""


def blankness(frame: Array) -> str:
    """Say "black", "white" or "flat" of a fitted frame that shows nothing, otherwise ""."""
    # A few lines give the level closely enough.
    levels = cv2.mean(middle(frame)[::8])[: frame[0, 0].size]
    if max(levels) <= _DARK and (frame.max() <= _BLACK or is_featureless(frame)):
        return "black"
    if min(levels) >= _BRIGHT and (frame.min() >= _WHITE or is_featureless(frame)):
        return "white"
    # Between the extremes, one level plus noise is what open water looks like. The first value
    # usually shows that there is more than one level.
    if abs(frame.item(0) - levels[0]) > _FLAT:
        return ""
    ranges = (cv2.minMaxLoc(channel)[:2] for channel in cv2.split(frame))
    return "flat" if all(high - low <= _FLAT for low, high in ranges) else ""


def is_featureless(frame: Array) -> bool:
    """Whether a small frame is one colour, but for noise and captions."""
    fine = np.atleast_3d(frame).astype(np.float32)
    coarse = np.atleast_3d(cv2.resize(fine, _COARSE, interpolation=cv2.INTER_AREA))
    # Pixels two apart, because demosaicing and JPEG give neighbours the same noise.
    noise = np.abs(middle(fine)[:, 2:] - middle(fine)[:, :-2]).mean(axis=(0, 1))
    departure = np.abs(coarse - np.median(middle(coarse), axis=(0, 1)))
    stands_out = np.any(departure > _FAINTEST_FEATURE + 1.5 * noise, axis=2)
    return could_be_captions(np.asarray(stands_out, np.uint8))


def is_grey(frame: Array) -> bool:
    """Whether a frame has no colour, however many channels it came in."""
    if frame.ndim == 2:
        return True
    blue, green, red = cv2.split(frame)
    return max(cv2.norm(blue, green, cv2.NORM_INF), cv2.norm(red, green, cv2.NORM_INF)) <= 3
