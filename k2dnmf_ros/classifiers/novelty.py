"""Whether a frame is out of distribution: of other water than any training frame.

This never changes a score. It tells the operator that "no target" is unproven.
"""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.classifiers.distances import Prototypes, Scaler


def mean_colour(frame: Array) -> Array:
    """Return a frame's mean blue, green and red; a grey frame has one value and two zeros."""
    return np.array(cv2.mean(frame)[:3], np.float32)


SCENE_VECTORS: dict[str, Callable[[Array, Array], Array]] = {
    "colour": lambda frame, _: np.log(mean_colour(frame) + 40),
    "mean parts": lambda _, parts: parts.mean(axis=(0, 1)),
    "strongest parts": lambda _, parts: parts.max(axis=(0, 1)),
    "all parts": lambda _, parts: parts.ravel(),
}
"""Ways to sum up a scene, from its frame and its feature map."""


@dataclass(frozen=True)
class SceneTest:
    """The training footage's scenes, summed up in one way."""

    vector: str
    """A key of SCENE_VECTORS."""
    scaler: Scaler
    prototypes: Prototypes
    radius: float
    """A scene further than this from every prototype is new."""

    def is_novel(self, frame: Array, parts: Array) -> bool:
        """Test one frame and its feature map."""
        vector = self.scaler(SCENE_VECTORS[self.vector](frame, parts))
        return bool(self.prototypes.nearest(vector[None])[0] > self.radius)
