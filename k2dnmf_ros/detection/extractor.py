"""A fitted frame to its descriptor: the paper's feature extraction stage."""

from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.detection.columns import Tiling, Whitening, columns_of
from k2dnmf_ros.detection.framing import Framing
from k2dnmf_ros.factorisation.bases import Bases

_TINY = 1e-6
_HEAT_BLUR = 2.5
"""In tiles: evidence must come from a region, not from one bright speck."""


@dataclass(frozen=True)
class Extractor:
    """With whitening this is the tile method; without, the paper's."""

    framing: Framing
    tiling: Tiling
    whitening: Whitening | None
    bases: Bases

    def columns(self, frame: Array) -> Array:
        """Return A (n x m) for a fitted frame."""
        return columns_of(self.framing.recolour(frame), self.tiling, self.whitening)

    def describe(self, columns: Array) -> Array:
        """Return each part's strongest pool, wherever it is; for the paper's method, all of Y."""
        Y = self.bases.features(columns)
        descriptor: Array = Y.ravel() if self.whitening is None else np.log(Y.max(axis=1) + _TINY)
        return descriptor

    def locate(self, columns: Array, descriptor: Array, evidence: Array) -> tuple[float, float]:
        """Find where the parts that speak for the target are, as fractions of the whole picture.

        Each part shares out its `evidence` among the tiles by how strongly it responds there,
        relative to its strongest pool.
        """
        weights = self.bases.E @ (evidence * np.exp(-descriptor))
        across, down = self.tiling.grid(self.framing.size)
        heat = (self.bases.landmarks.k(columns) @ weights).reshape(down, across)
        heat = cv2.GaussianBlur(heat, (0, 0), _HEAT_BLUR, borderType=cv2.BORDER_CONSTANT)
        peak = cv2.minMaxLoc(heat)[3]
        x, y = (
            (peak[axis] * self.tiling.stride + self.tiling.tile[axis] / 2) / self.framing.size[axis]
            for axis in (0, 1)
        )
        return self.framing.uncrop(x, y)
