"""The debug image: what the detector sees, with its degree, flag and position."""

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.detector import Sample
from k2dnmf_ros.settings import Crop

_WIDTH, _HEIGHT, _BANNER = 384, 288, 52
_GREEN, _WHITE, _AMBER, _GREY = (80, 220, 80), (235, 235, 235), (0, 190, 255), (90, 90, 90)


def draw_overlay(
    sample: Sample, limit: float, position: tuple[float, float] | None, crop: Crop
) -> Array:
    """Return a BGR image. Text sits on a banner of its own, so it is legible over any water."""
    view = cv2.resize(sample.frame, (_WIDTH, _HEIGHT))
    if view.ndim == 2:
        view = cv2.cvtColor(view, cv2.COLOR_GRAY2BGR)
    if position:
        left, top, right, bottom = crop
        x = round((position[0] - left) / (right - left) * _WIDTH)
        y = round((position[1] - top) / (bottom - top) * _HEIGHT)
        for colour, thickness in (((0, 0, 0), 5), (_WHITE, 2)):
            cv2.circle(view, (x, y), 18, colour, thickness, cv2.LINE_AA)

    state, colour = ("TARGET", _GREEN) if sample.detected else ("no target", _WHITE)
    if sample.blindness:
        state, colour = "CANNOT SEE", _AMBER
    banner = np.zeros((_BANNER, _WIDTH, 3), np.uint8)
    figures = f"degree {sample.degree:.2f}  limit {limit:.2f}"
    for text, x, scale in ((state, 8, 0.7), (figures, 170, 0.52)):
        cv2.putText(banner, text, (x, 24), cv2.FONT_HERSHEY_DUPLEX, scale, colour, 1, cv2.LINE_AA)
    for value, fill in ((1.0, _GREY), (sample.degree, colour)):
        cv2.rectangle(banner, (8, 35), (_along_bar(value), 44), fill, cv2.FILLED)
    cv2.line(banner, (_along_bar(limit), 30), (_along_bar(limit), 49), _AMBER, 2)
    return np.vstack([banner, view])


def _along_bar(value: float) -> int:
    return 8 + round(value * (_WIDTH - 16))
