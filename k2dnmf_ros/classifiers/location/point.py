"""A point on the target, for a model that was given no boxes."""

from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.location.cells import CellFeatures, cell_centres, closeness
from k2dnmf_ros.classifiers.location.locator import Location, Point
from k2dnmf_ros.features.extractor import Features
from k2dnmf_ros.rows import squared_lengths

_BLUR = 0.8
_SHARPNESS = 3.0
"""Log weight for each standard deviation of a frame's evidence."""
_LOYALTY = 2.0
_REACH = 0.15


@dataclass(frozen=True)
class PointLocator:
    """The evidence of the cells says roughly where, and the frame's contrast says exactly."""

    cells: CellFeatures
    weights: Array

    def locate(self, features: Features, near: Point | None) -> Location:
        """Return the centre of mass around the strongest pixel."""
        shape, (height, width) = features.map.shape[:2], features.contrast.shape[:2]
        evidence = (self.cells(features.map[None])[0] @ self.weights).reshape(shape)
        evidence /= cv2.meanStdDev(evidence)[1].item() + 1e-6
        evidence += _LOYALTY * closeness(cell_centres(*shape), near).reshape(shape)
        evidence = cv2.resize(
            evidence - evidence.max(), (width, height), None, 0, 0, cv2.INTER_CUBIC
        )

        energy = squared_lengths(features.contrast.reshape(height * width, -1))
        energy = cv2.GaussianBlur(energy.reshape(height, width), (5, 5), _BLUR)
        mass = np.exp(_SHARPNESS * evidence) * np.square(energy + 0.1)
        x, y = cv2.minMaxLoc(mass)[3]
        across, down = round(_REACH * width), round(_REACH * height)
        left, top = max(x - across, 0), max(y - down, 0)
        moments = cv2.moments(mass[top : y + down + 1, left : x + across + 1])
        dx, dy = (moments[name] / moments["m00"] + 0.5 for name in ("m10", "m01"))
        return Location(((left + dx) / width, (top + dy) / height))
