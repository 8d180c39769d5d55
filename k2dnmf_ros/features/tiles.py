"""The tile method: a column is a small whitened tile, and the row basis pools nearby tiles."""

from dataclasses import dataclass

import cv2
import numpy as np

from k2dnmf_ros.arrays import Array
from k2dnmf_ros.camera.shrink import halved
from k2dnmf_ros.factorisation.bases import Bases
from k2dnmf_ros.features.extractor import Features
from k2dnmf_ros.features.framing import Framing
from k2dnmf_ros.features.normalisation import Normalisation
from k2dnmf_ros.features.tiling import Tiling
from k2dnmf_ros.features.whitening import Whitening


@dataclass(frozen=True)
class Scale:
    """One factorisation, of the frame at one resolution."""

    halvings: int
    normalisation: Normalisation
    tiling: Tiling
    whitening: Whitening
    bases: Bases

    def columns(self, contrast: Array) -> Array:
        """Return A, in the tiling's blocks."""
        return self.whitening(self.tiling.cut(contrast))


@dataclass(frozen=True)
class TileExtractor:
    """The parts of every scale, side by side on one grid of pools."""

    framing: Framing
    scales: tuple[Scale, ...]
    """The finest comes first."""
    square_roots: int
    """How often the square root of Y is taken, to undo the kernel's steepness; 0 for its log."""
    floor: float
    """Added to Y first."""

    @property
    def all_bases(self) -> tuple[Bases, ...]:
        """One pair for each scale."""
        return tuple(scale.bases for scale in self.scales)

    def transform(self, frame: Array) -> Features:
        """Return the map of compressed responses."""
        frame, halvings, contrasts = self.framing.recolour(frame), 0, []
        for scale in self.scales:
            frame, halvings = halved(frame, scale.halvings - halvings), scale.halvings
            contrasts.append(scale.normalisation(frame))
        each_scale = zip(self.scales, contrasts, strict=True)
        Y = np.concatenate(
            [scale.bases.features(scale.columns(contrast)) for scale, contrast in each_scale]
        )
        if self.floor:
            Y += self.floor
        if not self.square_roots:
            np.log(Y, out=Y)
        for _ in range(self.square_roots):
            cv2.sqrt(Y, Y)
        return Features(cv2.transpose(Y).reshape(*self.scales[0].bases.pools, -1), contrasts[0])
